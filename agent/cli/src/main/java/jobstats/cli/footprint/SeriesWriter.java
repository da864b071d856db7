package jobstats.cli.footprint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import java.util.stream.DoubleStream;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;
import jobstats.core.text.Figures;

/** Writes millions of numbers as JSON and CSV want them: twelve significant digits, no exponent. */
final class SeriesWriter {
  private static final int SIGNIFICANT = 12;
  private static final double[] POWERS =
      DoubleStream.iterate(1, power -> power * 10).limit(23).toArray();
  private static final int ROOM = 400;

  private final PrintStream out;
  private final byte[] buffer = new byte[1 << 16];
  private int size;
  private boolean firstField;

  SeriesWriter(PrintStream out) {
    this.out = out;
  }

  SeriesWriter text(String text) {
    for (byte b : text.getBytes(UTF_8)) {
      character((char) b);
    }
    return this;
  }

  SeriesWriter character(char c) {
    if (size == buffer.length) {
      flush();
    }
    buffer[size++] = (byte) c;
    return this;
  }

  /** Writes a number, or {@code none} for NaN. */
  SeriesWriter number(double value, String none) {
    if (Double.isNaN(value)) {
      return text(none);
    }
    if (size + ROOM > buffer.length) {
      flush();
    }
    if (value == Math.rint(value) && value >= 0 && value < 1e15) {
      return scaled((long) value, 0);
    }
    // The binary exponent gives the decimal one to within 1, which costs at most one digit.
    int decimals = SIGNIFICANT - 1 - (int) Math.floor(Math.getExponent(value) * 0.30103);
    if (value < 0 || decimals < 0 || decimals >= POWERS.length) {
      return text(Figures.significant(value, SIGNIFICANT));
    }
    long digits = Math.round(value * POWERS[decimals]);
    for (; decimals > 0 && digits % 10 == 0; decimals--) {
      digits /= 10;
    }
    return scaled(digits, decimals);
  }

  /** Starts a JSON object. */
  SeriesWriter open() {
    firstField = true;
    return character('{');
  }

  /** Starts a field of the JSON object that is {@code depth} levels deep. */
  SeriesWriter field(int depth, String name) {
    text(
        (firstField ? "\n" : ",\n")
            + "  ".repeat(depth)
            + JsonWriter.compact(Json.of(name))
            + ": ");
    firstField = false;
    return this;
  }

  SeriesWriter close(int depth) {
    firstField = false;
    return text("\n" + "  ".repeat(depth) + "}");
  }

  SeriesWriter array(double[] values) {
    character('[');
    for (int i = 0; i < values.length; i++) {
      (i == 0 ? this : character(',')).number(values[i], "null");
    }
    return character(']');
  }

  void flush() {
    out.write(buffer, 0, size);
    size = 0;
  }

  private SeriesWriter scaled(long digits, int decimals) {
    int length = decimals + 1;
    while (length < POWERS.length && (double) digits >= POWERS[length]) {
      length++;
    }
    size += length + (decimals > 0 ? 1 : 0);
    long rest = digits;
    for (int written = 0, at = size; written < length; written++, rest /= 10) {
      if (written == decimals && decimals > 0) {
        buffer[--at] = '.';
      }
      buffer[--at] = (byte) ('0' + rest % 10);
    }
    return this;
  }
}
