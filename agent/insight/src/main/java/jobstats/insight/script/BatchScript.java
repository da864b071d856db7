package jobstats.insight.script;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import jobstats.core.fault.Failure;
import jobstats.core.file.TextFile;

/** The directives of a job script. */
public record BatchScript(String text) {
  /** Slurm's own limit, unless a site has raised it. */
  public static final int MAX_BYTES = 4 << 20;

  private static final String OLD_MARK = "#SLURM";
  private static final Set<String> COMPONENT = Set.of("hetjob", "packjob");

  /** After so many lines that are no comments, sbatch reads no more #PBS or #BSUB lines. */
  private static final int FOREIGN_REACH = 100;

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
        Directive.among(header().words()).stream().map(Directive::words).toList(), List.of());
  }

  /** Whether it asks for several allocations at once. */
  public boolean isHeterogeneous() {
    return header().heterogeneous();
  }

  /**
   * The #SBATCH lines, and those with their older mark #SLURM, before the first command.
   *
   * @param end where the last of them ends, with its line break; else where the #! line does
   */
  record Header(List<Word> words, int end, boolean heterogeneous) {}

  Header header() {
    List<Word> words = new ArrayList<>();
    boolean heterogeneous = false;
    // A byte order mark can stand before the #!.
    int end = text.substring(0, nextLine(0)).contains("#!") ? nextLine(0) : 0;
    for (int from = text.startsWith("#") ? 0 : end; from < text.length(); from = nextLine(from)) {
      int mark = markLength(from);
      if (mark > 0) {
        int known = words.size();
        Word.split(text, from + mark, lineEnd(from), words);
        heterogeneous |=
            words.size() > known
                && COMPONENT.contains(words.get(known).text().toLowerCase(Locale.ROOT));
        end = nextLine(from);
      } else {
        int first = Word.skipSpace(text, from, lineEnd(from));
        if (first < lineEnd(from) && text.charAt(first) != '#') {
          break;
        }
      }
    }
    return new Header(words, end, heterogeneous);
  }

  /**
   * The words of the lines for another scheduler, if there are such lines. sbatch looks for them
   * past the first command too.
   */
  Optional<List<Word>> foreignWords(String mark) {
    List<Word> words = new ArrayList<>();
    boolean found = false;
    int others = 0;
    for (int from = 0; from < text.length() && others <= FOREIGN_REACH; from = nextLine(from)) {
      if (text.startsWith(mark, from)) {
        found = true;
        Word.split(text, from + mark.length(), lineEnd(from), words);
      } else if (text.charAt(from) != '#') {
        others++;
      }
    }
    return found ? Optional.of(words) : Optional.empty();
  }

  /** That of the #SBATCH or #SLURM with which the line at {@code from} begins; else 0. */
  int markLength(int from) {
    return text.startsWith(Directive.MARK, from)
        ? Directive.MARK.length()
        : text.startsWith(OLD_MARK, from) ? OLD_MARK.length() : 0;
  }

  /** Where the line after the one at {@code at} begins. */
  int nextLine(int at) {
    int end = text.indexOf('\n', at);
    return end < 0 ? text.length() : end + 1;
  }

  /** Where the line that begins at {@code from} ends, without its line break. */
  int lineEnd(int from) {
    int end = nextLine(from);
    end -= end > from && text.charAt(end - 1) == '\n' ? 1 : 0;
    return end > from && text.charAt(end - 1) == '\r' ? end - 1 : end;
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
