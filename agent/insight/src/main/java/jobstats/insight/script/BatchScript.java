package jobstats.insight.script;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import jobstats.core.fault.Failure;
import jobstats.core.file.TextFile;

/** The directives of a job script. */
public record BatchScript(String text) {
  /** Slurm's own limit, unless a site has raised it. */
  public static final int MAX_BYTES = 4 << 20;

  private static final Pattern PROFILE =
      Pattern.compile("(?im)^[ \\t]*#[ \\t]*GUILT[ \\t]+--cpu[-_]profile[= \\t](.*)$");

  /** The rest of the line after {@code #GUILT --cpu-profile=}. */
  public Optional<String> cpuProfile() {
    return PROFILE
        .matcher(text)
        .results()
        .map(line -> line.group(1).strip().replaceFirst("^([\"'])(.*)\\1$", "$2"))
        .reduce((_, later) -> later);
  }

  /** A script with a character for each byte, so that it can be written again exactly. */
  public static BatchScript read(Path file) {
    String text = TextFile.latin1(file, MAX_BYTES + 1);
    if (text.length() > MAX_BYTES) {
      throw new Failure(
          file + " is larger than " + (MAX_BYTES >> 20) + " MiB, which is too much for a script.");
    }
    return new BatchScript(text);
  }

  /** The options of the #SBATCH lines. */
  public SbatchWords directives() {
    return new SbatchWords(
        head().stream().flatMap(line -> Directive.on(line).stream()).map(Directive::words).toList(),
        List.of());
  }

  /** Whether it asks for several allocations at once. */
  public boolean isHeterogeneous() {
    return head().stream().anyMatch(line -> line.matches("(?s)#SBATCH\\s+(hetjob|packjob)\\b.*"));
  }

  /** The lines before the first command, with their line breaks. sbatch reads only these. */
  List<String> head() {
    List<String> lines = new ArrayList<>();
    for (int from = 0, to; from < text.length(); from = to) {
      int end = text.indexOf('\n', from);
      to = end < 0 ? text.length() : end + 1;
      String line = text.substring(from, to);
      // A byte order mark can stand before the #!.
      if (!line.isBlank() && !line.strip().startsWith("#") && !(from == 0 && line.contains("#!"))) {
        break;
      }
      lines.add(line);
    }
    return lines;
  }

  /** A time limit in one of Slurm's six forms; empty for any other, such as UNLIMITED. */
  public static Optional<Duration> timeLimit(String limit) {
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
