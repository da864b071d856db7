package jobstats.cli.check;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import jobstats.core.config.ConfigFile;
import jobstats.core.file.TextFile;

/** This tree's EpilogSlurmctld. */
public final class OurEpilog {
  private static final int MAX_SCRIPT_BYTES = 1 << 20;
  private static final Pattern CALL = Pattern.compile("(?m)^[^#\\n]*jobstats[- ]epilog");
  private static final Pattern PATH =
      Pattern.compile("(?m)^[^#\\n]*?(?<![\\w}.)])(/[\\w./+-]*/jobstats-epilog)\\b");

  private OurEpilog() {}

  public static Path program() {
    return ConfigFile.tree().resolve("bin/jobstats-epilog").normalize();
  }

  /** Whether {@code program} is ours under any name, or a script that calls it. */
  public static boolean isCalledBy(Path program) {
    return isOurs(program) || CALL.matcher(TextFile.latin1(program, MAX_SCRIPT_BYTES)).find();
  }

  /** The copies of our epilog that a script calls by their whole path. */
  static List<Path> namedIn(Path program) {
    return isOurs(program)
        ? List.of()
        : PATH.matcher(TextFile.latin1(program, MAX_SCRIPT_BYTES))
            .results()
            .map(call -> Path.of(call.group(1)))
            .toList();
  }

  private static boolean isOurs(Path program) {
    Path file = FileRights.of(program).file();
    return file.endsWith("bin/jobstats")
        || (Files.exists(program()) && file.equals(FileRights.of(program()).file()));
  }
}
