package jobstats.core.prometheus;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.io.NumberInput;
import java.io.IOException;
import java.io.InputStream;

/**
 * An answer's bytes, of which it can read samples such as {@code [1700000000.5,"12.25"]} itself.
 * Those are nearly all of an answer, and cost four times as much as JSON tokens.
 *
 * <p>A read ends at a {@code [}, so a parser that has just opened a list has not read into it.
 */
final class SampleScanner extends InputStream {
  /** Takes the samples in the order of the answer. */
  interface Sink {
    void add(long millis, double value);
  }

  private static final int MOST_SECONDS_DIGITS = 12;
  private static final int LONGEST_VALUE = 32;
  private static final int LONGEST_SAMPLE = 64;

  /** So many digits are exact as a double, and one division then rounds them rightly. */
  private static final int EXACT_DIGITS = 15;

  private static final double[] POWERS_OF_TEN = {
    1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15
  };

  private final InputStream body;
  private final byte[] buffer = new byte[1 << 15];
  private int position;
  private int limit;

  SampleScanner(InputStream body) {
    this.body = body;
  }

  /** A sample's value; NaN if it is not finite. */
  static double value(String text) {
    return text.equals("NaN") || text.endsWith("Inf")
        ? Double.NaN
        : NumberInput.parseDouble(text, true);
  }

  @Override
  public int read() throws IOException {
    return holds(1) ? buffer[position++] & 0xff : -1;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (!holds(1)) {
      return -1;
    }
    int most = Math.min(length, limit - position);
    int count = 0;
    while (count < most && (count == 0 || buffer[position + count - 1] != '[')) {
      count++;
    }
    System.arraycopy(buffer, position, target, offset, count);
    position += count;
    return count;
  }

  /**
   * Takes the first samples out of the list that has just been opened. It stops at one that is
   * spelled in another way, and what it leaves is still a list for the parser.
   */
  void scan(Sink sink) throws IOException {
    while (holds(LONGEST_SAMPLE)) {
      int next = sample(position, sink);
      if (next == position) {
        return;
      }
      position = next;
    }
  }

  /** Returns where the next sample starts; {@code start} if there is no plain one there. */
  private int sample(int start, Sink sink) {
    byte[] bytes = buffer;
    if (bytes[start] != '[') {
      return start;
    }
    int at = start + 1;
    long millis = 0;
    for (int end = at + MOST_SECONDS_DIGITS; at < end && isDigit(bytes[at]); at++) {
      millis = millis * 10 + (bytes[at] - '0');
    }
    if (at == start + 1) {
      return start;
    }
    millis *= 1000;
    if (bytes[at] == '.' && isDigit(bytes[at + 1])) {
      at++;
      for (int unit = 100; unit > 0 && isDigit(bytes[at]); unit /= 10) {
        millis += (long) unit * (bytes[at++] - '0');
      }
    }
    if (bytes[at] != ',' || bytes[at + 1] != '"') {
      return start;
    }
    at += 2;

    int first = at;
    int point = -1;
    long digits = 0;
    boolean plain = true;
    for (int end = at + LONGEST_VALUE; at < end; at++) {
      byte one = bytes[at];
      if (isDigit(one)) {
        digits = digits * 10 + (one - '0');
      } else if (one == '"' || one == '\\') {
        break;
      } else {
        plain &= one == '.' && point < 0 && at > first;
        point = at;
      }
    }
    boolean more = bytes[at + 2] == ',' && bytes[at + 3] == '[';
    if (at == first
        || bytes[at] != '"'
        || bytes[at + 1] != ']'
        || !(more || bytes[at + 2] == ']')) {
      return start;
    }
    if (!plain || at - first > EXACT_DIGITS) {
      sink.add(millis, value(new String(bytes, first, at - first, ISO_8859_1)));
    } else {
      sink.add(
          millis, point < 0 ? (double) digits : (double) digits / POWERS_OF_TEN[at - point - 1]);
    }
    return at + (more ? 3 : 2);
  }

  private static boolean isDigit(byte one) {
    return one >= '0' && one <= '9';
  }

  /** Whether so many bytes are in the buffer, after reading if need be. */
  private boolean holds(int count) throws IOException {
    return limit - position >= count || filled(count);
  }

  private boolean filled(int count) throws IOException {
    System.arraycopy(buffer, position, buffer, 0, limit - position);
    limit -= position;
    position = 0;
    while (limit < count) {
      int read = body.read(buffer, limit, buffer.length - limit);
      if (read < 0) {
        return false;
      }
      limit += read;
    }
    return true;
  }
}
