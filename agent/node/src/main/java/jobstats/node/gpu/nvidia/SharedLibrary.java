package jobstats.node.gpu.nvidia;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.graalvm.nativeimage.c.function.CFunction;
import org.graalvm.nativeimage.c.function.CFunctionPointer;
import org.graalvm.nativeimage.c.function.InvokeCFunctionPointer;
import org.graalvm.nativeimage.c.type.CCharPointer;
import org.graalvm.nativeimage.c.type.CTypeConversion;
import org.graalvm.word.Pointer;
import org.graalvm.word.WordFactory;

/**
 * A C library that is loaded at run time, whose functions take up to five words and return an int.
 */
final class SharedLibrary {
  static final int WORDS = 5;

  private static final int LAZY = 1;

  private final long handle;
  private final Map<String, Long> functions = new HashMap<>();

  interface Entry extends CFunctionPointer {
    @InvokeCFunctionPointer
    int call(long first, long second, long third, long fourth, long fifth);
  }

  /** Zeroed memory of C's, which is never freed. */
  record Memory(long address, ByteBuffer bytes) {
    static Memory of(int size) {
      long address = calloc(size, 1);
      Pointer start = WordFactory.pointer(address);
      return new Memory(
          address, CTypeConversion.asByteBuffer(start, size).order(ByteOrder.nativeOrder()));
    }
  }

  private SharedLibrary(long handle) {
    this.handle = handle;
  }

  /** Empty if the host has none, and on the JVM. */
  static Optional<SharedLibrary> open(String name) {
    if (System.getProperty("org.graalvm.nativeimage.imagecode") == null) {
      return Optional.empty();
    }
    try (CTypeConversion.CCharPointerHolder text = CTypeConversion.toCString(name)) {
      long handle = dlopen(text.get(), LAZY);
      return handle == 0 ? Optional.empty() : Optional.of(new SharedLibrary(handle));
    }
  }

  /** The function's result, given {@link #WORDS} words; empty if the library lacks it. */
  OptionalInt call(String name, long[] words) {
    long address = functions.computeIfAbsent(name, this::find);
    if (address == 0) {
      return OptionalInt.empty();
    }
    Entry entry = WordFactory.pointer(address);
    return OptionalInt.of(entry.call(words[0], words[1], words[2], words[3], words[4]));
  }

  private long find(String name) {
    try (CTypeConversion.CCharPointerHolder text = CTypeConversion.toCString(name)) {
      return dlsym(handle, text.get());
    }
  }

  @CFunction
  private static native long dlopen(CCharPointer name, int flags);

  @CFunction
  private static native long dlsym(long handle, CCharPointer name);

  @CFunction
  private static native long calloc(long count, long size);
}
