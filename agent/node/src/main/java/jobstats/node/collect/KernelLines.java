package jobstats.node.collect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;

/**
 * Reads a kernel's file of any length line by line, and makes no object of a line. Words count from
 * 0. A line of 16 kB or more is left out.
 */
public final class KernelLines {
  private final byte[] bytes = new byte[1 << 14];
  private int start;
  private int end;

  /** Calls {@code action} at each line. Returns whether the file could be read to its end. */
  public boolean forEach(File file, Consumer<KernelLines> action) {
    try (InputStream in = new FileInputStream(file)) {
      int filled = 0;
      boolean tooLong = false;
      for (int got; (got = in.read(bytes, filled, bytes.length - filled)) >= 0; ) {
        start = 0;
        for (end = filled; end < filled + got; end++) {
          if (bytes[end] == '\n') {
            if (!tooLong) {
              action.accept(this);
            }
            tooLong = false;
            start = end + 1;
          }
        }
        tooLong |= end - start == bytes.length;
        filled = tooLong ? 0 : end - start;
        System.arraycopy(bytes, start, bytes, 0, filled);
      }
      start = 0;
      end = filled;
      if (filled > 0) {
        action.accept(this);
      }
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  /** The second word of the line that starts with {@code key}; NaN without one. */
  public double field(File file, String key) {
    double[] found = {Double.NaN};
    forEach(file, line -> found[0] = line.is(0, key) ? line.number(1) : found[0]);
    return found[0];
  }

  /** Whether that word is {@code text}, which is in ASCII. */
  public boolean is(int word, String text) {
    return isAt(startOf(word), text);
  }

  /** The place of the first word that is {@code text}, or -1. */
  public int indexOf(String text) {
    int word = 0;
    for (int at = startOf(0); at < end; at = skipSpace(endOf(at)), word++) {
      if (isAt(at, text)) {
        return word;
      }
    }
    return -1;
  }

  /** Empty if the line is shorter. */
  public String word(int word) {
    int at = startOf(word);
    return new String(bytes, at, endOf(at) - at, UTF_8);
  }

  /** NaN unless that word is all digits. */
  public double number(int word) {
    int from = startOf(word);
    int to = endOf(from);
    double number = from == to ? Double.NaN : 0;
    for (int at = from; at < to; at++) {
      number = bytes[at] >= '0' && bytes[at] <= '9' ? number * 10 + (bytes[at] - '0') : Double.NaN;
    }
    return number;
  }

  private boolean isAt(int at, String text) {
    for (int i = 0; i < text.length(); i++) {
      if (at + i >= end || bytes[at + i] != text.charAt(i)) {
        return false;
      }
    }
    return endOf(at) == at + text.length();
  }

  private int startOf(int word) {
    int at = skipSpace(start);
    for (int i = 0; i < word; i++) {
      at = skipSpace(endOf(at));
    }
    return at;
  }

  private int skipSpace(int from) {
    int at = from;
    while (at < end && isSpace(at)) {
      at++;
    }
    return at;
  }

  private int endOf(int from) {
    int at = from;
    while (at < end && !isSpace(at)) {
      at++;
    }
    return at;
  }

  private boolean isSpace(int at) {
    return bytes[at] == ' ' || bytes[at] == '\t';
  }
}
