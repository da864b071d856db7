package jobstats.insight.script;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One option on an #SBATCH line.
 *
 * @param words without their quotes
 * @param from where it begins in the line
 * @param valueFrom where its value does
 */
record Directive(List<String> words, int from, int valueFrom, int to) {
  static final String MARK = "#SBATCH";

  /** Up to white space or a comment, neither of which counts in quotes or after a backslash. */
  private static final Pattern WORD =
      Pattern.compile("\\G\\s*+((?:[^\\s#\"'\\\\]++|\\\\.|\"[^\"\r\n]*+\"?|'[^'\r\n]*+'?)++)");

  /** Those of a line, which has none unless it begins with the mark. */
  static List<Directive> on(String line) {
    if (!line.startsWith(MARK)) {
      return List.of();
    }
    List<MatchResult> found = new ArrayList<>();
    for (Matcher word = WORD.matcher(line).region(MARK.length(), line.length()); word.find(); ) {
      found.add(word.toMatchResult());
    }
    List<String> words =
        found.stream().map(word -> word.group(1).replaceAll("[\"']|\\\\(.)", "$1")).toList();
    List<Directive> directives = new ArrayList<>();
    int at = 0;
    SbatchWords split = SbatchWords.of(words);
    for (List<String> option : split.options()) {
      MatchResult first = found.get(at);
      at += option.size();
      MatchResult last = found.get(at - 1);
      int name = first.group(1).startsWith("--") ? first.group(1).indexOf('=') + 1 : 2;
      directives.add(
          new Directive(
              option,
              first.start(1),
              option.size() > 1 ? last.start(1) : first.start(1) + name,
              last.end(1)));
    }
    return directives;
  }

  Optional<Option> option() {
    return Option.in(words.getFirst());
  }
}
