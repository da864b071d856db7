package jobstats.cli.setup;

import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Edits the {@code EpilogSlurmctld} in the text of a slurm.conf, and leaves every other byte. */
record EpilogLines(String text) {
  private static final Pattern LINE =
      Pattern.compile(
          "(?imd)^[ \\t]*+EpilogSlurmctld[ \\t]*+=[ \\t]*+(?:\"([^\"\\n]*+)\"|([^\\s#]++))");

  /** Whether some line names the program, or with {@code alone}, the one that counts. */
  boolean names(String program, boolean alone) {
    return (alone ? last().stream() : LINE.matcher(text).results())
        .anyMatch(line -> program.equals(line.group(1)) || program.equals(line.group(2)));
  }

  /** Empty if there is none to replace. */
  Optional<String> replaced(String line) {
    return last().map(old -> text.substring(0, old.start()) + line + text.substring(old.end()));
  }

  /** An empty line ends one that a backslash would continue. */
  String added(String line) {
    String ended = text.endsWith("\n") ? text : text + "\n";
    return ended + (text.stripTrailing().endsWith("\\") ? "\n" : "") + line + "\n";
  }

  /** A Slurm that takes only one epilog runs the last that is named. */
  private Optional<MatchResult> last() {
    return LINE.matcher(text).results().reduce((_, later) -> later);
  }
}
