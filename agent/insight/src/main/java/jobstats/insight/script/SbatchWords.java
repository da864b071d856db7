package jobstats.insight.script;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A command line of sbatch, split as sbatch splits it.
 *
 * @param options each option as it was typed, with its value
 * @param script the script and its arguments; empty for --wrap and for standard input
 */
public record SbatchWords(List<List<String>> options, List<String> script) {
  private static final String SHORT_FLAGS = "HhIOQsVvW";

  private static final Pattern DEPENDENCY =
      Pattern.compile("(?is)(after[a-z]*:|singleton\\b).*|\\d+");

  /** The options that never take the next word as their value. */
  private static final List<String> FLAGS =
      List.of(
          "--consolidate-segments",
          "--contiguous",
          "--debug",
          "--exclusive",
          "--external",
          "--get-user-env",
          "--help",
          "--hold",
          "--ignore-pbs",
          "--nice",
          "--no-kill",
          "--no-requeue",
          "--oom-kill-step",
          "--overcommit",
          "--oversubscribe",
          "--parsable",
          "--propagate",
          "--quiet",
          "--reboot",
          "--requeue",
          "--resv-ports",
          "--spread-job",
          "--spread-segments",
          "--stepmgr",
          "--test-only",
          "--usage",
          "--use-min-nodes",
          "--verbose",
          "--version",
          "--wait");

  public static SbatchWords of(List<String> words) {
    List<List<String>> options = new ArrayList<>();
    int at = 0;
    while (at < words.size() && (isOption(words.get(at)) || words.get(at).equals(":"))) {
      int end =
          at + 1 < words.size() && takesNext(words.get(at), words.get(at + 1)) ? at + 2 : at + 1;
      options.add(words.subList(at, end));
      at = end;
      if (options.getLast().equals(List.of("--"))) {
        break;
      }
    }
    return new SbatchWords(options, words.subList(at, words.size()));
  }

  static boolean isOption(String word) {
    return word.length() > 1 && word.charAt(0) == '-';
  }

  static boolean takesNext(String word, String next) {
    if (word.equals("-d")) {
      // Else it is the -d of `jobstats -d batch`.
      return DEPENDENCY.matcher(next).matches();
    }
    return word.startsWith("--")
        ? !word.contains("=") && FLAGS.stream().noneMatch(flag -> flag.startsWith(word))
        : afterFlags(word) == word.length() - 1 && !word.endsWith("k");
  }

  /** In a word such as {@code -vHt5}, the place of the first letter that can have a value. */
  static int afterFlags(String word) {
    int at = 1;
    while (at < word.length() && SHORT_FLAGS.indexOf(word.charAt(at)) >= 0) {
      at++;
    }
    return at;
  }

  /** The last value of an option, which is empty text for a flag. {@code letter} may be empty. */
  public Optional<String> value(String name, String letter) {
    Optional<String> value = Optional.empty();
    for (List<String> option : options) {
      String word = option.getFirst();
      if (word.equals(name) || (!letter.isEmpty() && word.equals(letter))) {
        value = Optional.of(option.size() > 1 ? option.getLast() : "");
      } else if (word.startsWith(name + "=")) {
        value = Optional.of(word.substring(name.length() + 1));
      } else if (!letter.isEmpty() && word.startsWith(letter)) {
        value = Optional.of(word.substring(letter.length()));
      }
    }
    return value;
  }

  public List<String> words() {
    return Stream.concat(options.stream().flatMap(List::stream), script.stream()).toList();
  }

  /** The options that {@code test} picks, and the script. */
  public SbatchWords keeping(Predicate<List<String>> test) {
    return new SbatchWords(options.stream().filter(test).toList(), script);
  }
}
