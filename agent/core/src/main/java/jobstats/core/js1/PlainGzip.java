package jobstats.core.js1;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/**
 * Inflates the usual summary: one small gzip member with a bare header. A stream would set up zlib
 * for each, and pin its arrays, which makes the native collector keep all garbage around them.
 */
final class PlainGzip {
  private static final byte[] BARE_HEADER = {0x1f, (byte) 0x8b, 8, 0};
  private static final int HEADER_BYTES = 10;
  private static final int TRAILER_BYTES = 8;
  private static final int MOST_PACKED = 8 << 10;
  private static final int MOST_INFLATED = 32 << 10;

  /** As many as were ever in use at once. */
  private static final Queue<PlainGzip> IDLE = new ConcurrentLinkedQueue<>();

  private final Inflater inflater = new Inflater(true);
  private final CRC32 checksum = new CRC32();
  private final ByteBuffer input =
      ByteBuffer.allocateDirect(MOST_PACKED).order(ByteOrder.LITTLE_ENDIAN);
  private final ByteBuffer output = ByteBuffer.allocateDirect(MOST_INFLATED);

  private PlainGzip() {}

  /** Empty for anything else, be it larger, of another form or corrupt. */
  static Optional<byte[]> inflate(byte[] packed) {
    if (packed.length < HEADER_BYTES + TRAILER_BYTES
        || packed.length > MOST_PACKED
        || !Arrays.equals(packed, 0, BARE_HEADER.length, BARE_HEADER, 0, BARE_HEADER.length)) {
      return Optional.empty();
    }
    PlainGzip gzip = Objects.requireNonNullElseGet(IDLE.poll(), PlainGzip::new);
    try {
      return gzip.read(packed);
    } catch (DataFormatException _) {
      return Optional.empty();
    } finally {
      IDLE.add(gzip);
    }
  }

  private Optional<byte[]> read(byte[] packed) throws DataFormatException {
    inflater.reset();
    inflater.setInput(input.clear().put(packed).flip().position(HEADER_BYTES));
    int size = inflater.inflate(output.clear());
    checksum.reset();
    checksum.update(output.flip());
    if (!inflater.finished()
        || input.remaining() != TRAILER_BYTES
        || input.getInt() != (int) checksum.getValue()
        || input.getInt() != size) {
      return Optional.empty();
    }
    byte[] inflated = new byte[size];
    output.get(0, inflated);
    return Optional.of(inflated);
  }
}
