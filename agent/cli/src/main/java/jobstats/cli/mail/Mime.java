package jobstats.cli.mail;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.StringJoiner;

/** Puts any text into the short ASCII lines that mail is made of. */
final class Mime {
  private static final int LINE = 76;
  private static final int LONGEST_PLAIN_HEADER = 900;
  private static final int WORD_BYTES = 39;
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private Mime() {}

  /** A header's value, in RFC 2047's encoded words unless it is safe as it stands. */
  static String header(String text) {
    if (text.length() <= LONGEST_PLAIN_HEADER && text.matches("[ -~]*") && !text.contains("=?")) {
      return text;
    }
    byte[] bytes = text.getBytes(UTF_8);
    StringJoiner words = new StringJoiner("\n ");
    int start = 0;
    while (start < bytes.length) {
      int end = Math.min(bytes.length, start + WORD_BYTES);
      // Each word must hold whole characters.
      while (end < bytes.length && (bytes[end] & 0xc0) == 0x80) {
        end--;
      }
      words.add(
          "=?UTF-8?B?"
              + Base64.getEncoder().encodeToString(Arrays.copyOfRange(bytes, start, end))
              + "?=");
      start = end;
    }
    return words.toString();
  }

  static String quotedPrintable(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    StringBuilder out = new StringBuilder();
    int column = 0;
    for (int i = 0; i < bytes.length; i++) {
      byte b = bytes[i];
      if (b == '\n') {
        out.append('\n');
        column = 0;
        continue;
      }
      boolean last = i + 1 == bytes.length || bytes[i + 1] == '\n';
      String piece =
          (b > ' ' && b <= '~' && b != '=') || (b == ' ' && !last)
              ? String.valueOf((char) b)
              : "=" + HEX.toHexDigits(b);
      if (column + piece.length() >= LINE) {
        out.append("=\n");
        column = 0;
      }
      out.append(piece);
      column += piece.length();
    }
    return out.toString();
  }
}
