package jobstats.cli.ledger;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The directives of a job script. */
record BatchScript(String text) {
  private static final Pattern PROFILE =
      Pattern.compile("(?im)^[ \\t]*#[ \\t]*GUILT[ \\t]+--cpu[-_]profile[= \\t](.*)$");

  /** The rest of the line after {@code #GUILT --cpu-profile=}. */
  Optional<String> cpuProfile() {
    return PROFILE
        .matcher(text)
        .results()
        .map(line -> line.group(1).strip().replaceFirst("^([\"'])(.*)\\1$", "$2"))
        .reduce((_, later) -> later);
  }

  /** The #SBATCH lines, which count up to the first command. */
  SbatchWords directives() {
    List<List<String>> options = new ArrayList<>();
    for (String line :
        text.lines().takeWhile(it -> it.isBlank() || it.strip().startsWith("#")).toList()) {
      if (line.startsWith("#SBATCH")) {
        String words = line.substring("#SBATCH".length()).replaceAll("#.*|[\"']", "").strip();
        options.addAll(SbatchWords.of(List.of(words.split("\\s+", -1))).options());
      }
    }
    return new SbatchWords(options, List.of());
  }

  /** A time limit in one of Slurm's six forms; empty for any other, such as UNLIMITED. */
  static Optional<Duration> timeLimit(String limit) {
    if (!limit.matches("(\\d{1,6}-)?\\d{1,9}(:\\d{1,9}){0,2}")) {
      return Optional.empty();
    }
    int dash = limit.indexOf('-');
    String[] parts = limit.substring(dash + 1).split(":", -1);
    long seconds = dash < 0 ? 0 : Long.parseLong(limit.substring(0, dash)) * 86_400;
    long unit = dash >= 0 || parts.length == 3 ? 3600 : 60;
    for (String part : parts) {
      seconds += Long.parseLong(part) * unit;
      unit /= 60;
    }
    return seconds > 0 ? Optional.of(Duration.ofSeconds(seconds)) : Optional.empty();
  }
}
