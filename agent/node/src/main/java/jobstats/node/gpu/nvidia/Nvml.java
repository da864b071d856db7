package jobstats.node.gpu.nvidia;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** NVIDIA's management library, for one thread. A reading that fails is NaN, or empty. */
final class Nvml {
  private static final int NOT_SUPPORTED = 3;
  private static final int NOT_FOUND = 6;
  private static final int NO_FUNCTION = 13;
  private static final int TEXT_BYTES = 96;
  private static final int PROCESS_BYTES = 24;

  /** The largest structure, that of GPM's metrics, has grown to 13 kB. */
  private static final int ROOM = 1 << 16;

  private final SharedLibrary library;
  private final SharedLibrary.Memory memory = SharedLibrary.Memory.of(ROOM);
  private int lastError;

  Nvml(SharedLibrary library) {
    this.library = library;
  }

  /** Where a call puts its result. */
  long out() {
    return memory.address();
  }

  ByteBuffer result() {
    return memory.bytes();
  }

  /** Whether {@code nvml + name} succeeds. */
  boolean call(String name, long... arguments) {
    int code =
        library
            .call("nvml" + name, Arrays.copyOf(arguments, SharedLibrary.WORDS))
            .orElse(NO_FUNCTION);
    lastError =
        code == 0 || code == NOT_SUPPORTED || code == NOT_FOUND || code == NO_FUNCTION
            ? lastError
            : code;
    return code == 0;
  }

  /** The last fault since this was last asked, other than a thing that the card lacks; else 0. */
  int takeError() {
    int error = lastError;
    lastError = 0;
    return error;
  }

  /** An unsigned int, from a function whose last argument takes it. */
  double int32(String name, long... arguments) {
    return callWithOut(name, arguments)
        ? (double) Integer.toUnsignedLong(result().getInt(0))
        : Double.NaN;
  }

  double int64(String name, long... arguments) {
    return callWithOut(name, arguments) ? (double) result().getLong(0) : Double.NaN;
  }

  OptionalLong handle(String name, long... arguments) {
    return callWithOut(name, arguments)
        ? OptionalLong.of(result().getLong(0))
        : OptionalLong.empty();
  }

  String text(String name, long device) {
    byte[] bytes = new byte[TEXT_BYTES];
    if (call(name, device, out(), TEXT_BYTES)) {
      result().get(0, bytes);
    }
    return new String(bytes, UTF_8).split("\0", 2)[0];
  }

  /** The process ids from a function that fills an array of nvmlProcessInfo_t. */
  Optional<List<Long>> processes(String name, long device) {
    int most = (ROOM - Long.BYTES) / PROCESS_BYTES;
    result().putInt(0, most);
    return call(name, device, out(), out() + Long.BYTES)
        ? Optional.of(
            IntStream.range(0, Math.min(most, result().getInt(0)))
                .mapToObj(i -> (long) result().getInt(Long.BYTES + i * PROCESS_BYTES))
                .toList())
        : Optional.empty();
  }

  /** A share of time in percent, from a function that also gives its sampling period. */
  double sampledPercent(String name, long device) {
    return call(name, device, out(), out() + Integer.BYTES) ? result().getInt(0) : Double.NaN;
  }

  private boolean callWithOut(String name, long... arguments) {
    long[] all = Arrays.copyOf(arguments, arguments.length + 1);
    all[arguments.length] = out();
    return call(name, all);
  }
}
