package jobstats.core.fault;

import java.util.HexFormat;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes anyone's text safe for one line of a terminal or a log. */
public final class Printable {
  private Printable() {}

  /** The text with control characters and direction overrides spelt out as escapes. */
  public static String of(String text) {
    int first = 0;
    while (first < text.length() && !unsafe(text.charAt(first))) {
      first++;
    }
    if (first == text.length()) {
      return text;
    }
    StringBuilder out = new StringBuilder().append(text, 0, first);
    for (int i = first; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '\n' -> out.append("\\n");
        case '\r' -> out.append("\\r");
        case '\t' -> out.append("\\t");
        default -> {
          if (!unsafe(c)) {
            out.append(c);
          } else if (c < 0x100) {
            out.append("\\x").append(HexFormat.of().toHexDigits((byte) c));
          } else {
            out.append("\\u").append(HexFormat.of().toHexDigits(c));
          }
        }
      }
    }
    return out.toString();
  }

  /** Like {@link #of}, for a message of ours that has line breaks of its own. */
  public static String lines(String message) {
    return message.lines().map(Printable::of).collect(Collectors.joining("\n"));
  }

  /** The start of the text in quotes, to show bad input in an error. */
  public static String quoted(String text) {
    return '"' + excerpt(text, 60) + '"';
  }

  public static String excerpt(String text, int length) {
    return text.length() <= length ? of(text) : of(text.substring(0, length)) + "...";
  }

  private static boolean unsafe(char c) {
    return Character.isISOControl(c)
        || (c >= 0x2028 && c <= 0x202e)
        || (c >= 0x2066 && c <= 0x2069);
  }

  /** For a line of a script, where a here-document can depend on its tabs. */
  public static String keepingTabs(String line) {
    return Stream.of(line.split("\t", -1)).map(Printable::of).collect(Collectors.joining("\t"));
  }
}
