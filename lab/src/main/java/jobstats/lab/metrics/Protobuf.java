package jobstats.lab.metrics;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A protocol buffer message under construction, with the four kinds of field of remote write. */
final class Protobuf {
  private static final int FIXED_64 = 1;
  private static final int SIZED = 2;

  private byte[] bytes = new byte[24];
  private int size;

  Protobuf whole(int field, long value) {
    return varint((long) field << 3).varint(value);
  }

  Protobuf real(int field, double value) {
    varint((long) field << 3 | FIXED_64);
    long bits = Double.doubleToRawLongBits(value);
    for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
      put((byte) (bits >>> shift));
    }
    return this;
  }

  Protobuf text(int field, String value) {
    byte[] encoded = value.getBytes(StandardCharsets.UTF_8);
    return sized(field, encoded, encoded.length);
  }

  Protobuf message(int field, Protobuf value) {
    return sized(field, value.bytes, value.size);
  }

  Protobuf varint(long value) {
    long rest = value;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      put((byte) (rest | 0x80));
    }
    put((byte) rest);
    return this;
  }

  int size() {
    return size;
  }

  /** The message's bytes, which leaves it empty. */
  byte[] take() {
    byte[] all = Arrays.copyOf(bytes, size);
    size = 0;
    return all;
  }

  private Protobuf sized(int field, byte[] content, int length) {
    varint((long) field << 3 | SIZED).varint(length);
    reserve(length);
    System.arraycopy(content, 0, bytes, size, length);
    size += length;
    return this;
  }

  private void put(byte value) {
    reserve(1);
    bytes[size++] = value;
  }

  private void reserve(int more) {
    if (size + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * (size + more));
    }
  }
}
