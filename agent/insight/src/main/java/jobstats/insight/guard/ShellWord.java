package jobstats.insight.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import jobstats.core.fault.Printable;

/** Spells anyone's text as one word of a command that is shown on one line, to be pasted. */
final class ShellWord {
  private ShellWord() {}

  static String of(String text) {
    if (Printable.of(text).equals(text)) {
      return "'" + text.replace("'", "'\\''") + "'";
    }
    // Only $'...' can spell a line break or an escape without showing one.
    StringBuilder word = new StringBuilder("$'");
    for (byte one : text.getBytes(UTF_8)) {
      boolean plain = one >= ' ' && one <= '~' && one != '\'' && one != '\\' && one != '!';
      word.append(plain ? Character.toString(one) : "\\%03o".formatted(one & 0xff));
    }
    return word.append('\'').toString();
  }
}
