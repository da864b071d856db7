package jobstats.insight.script;

import java.util.List;

/**
 * One word of a script's directives.
 *
 * @param text without its quotes
 * @param from where it begins in the script
 */
record Word(String text, int from, int to) {
  /** Adds those between two places of one line, up to a comment. */
  static void split(String script, int from, int end, List<Word> words) {
    for (int at = skipSpace(script, from, end); at < end; at = skipSpace(script, at, end)) {
      Word word = at(script, at, end);
      if (word.text.isEmpty()) {
        return;
      }
      words.add(word);
      at = word.to;
    }
  }

  /** The first place that holds no white space, as C counts it; else {@code end}. */
  static int skipSpace(String script, int from, int end) {
    int at = from;
    while (at < end && isSpace(script.charAt(at))) {
      at++;
    }
    return at;
  }

  private static Word at(String script, int from, int end) {
    StringBuilder text = new StringBuilder();
    char quote = 0;
    int at = from;
    for (; at < end; at++) {
      char c = script.charAt(at);
      if (c == '\\' && at + 1 < end && (quote != 0 || script.charAt(at + 1) != '\t')) {
        text.append(script.charAt(++at));
      } else if (quote == 0 && (isSpace(c) || c == '#')) {
        break;
      } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
        quote = quote == 0 ? c : 0;
      } else if (c != '\\') {
        text.append(c);
      }
    }
    return new Word(text.toString(), from, at);
  }

  private static boolean isSpace(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
  }
}
