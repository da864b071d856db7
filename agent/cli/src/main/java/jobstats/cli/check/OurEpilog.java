package jobstats.cli.check;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import jobstats.core.config.ConfigFile;
import jobstats.core.fault.Failure;

/** This tree's EpilogSlurmctld. */
public final class OurEpilog {
  private static final int MAX_SCRIPT_BYTES = 1 << 20;
  private static final Pattern CALL = Pattern.compile("(?m)^[^#\\n]*jobstats[- ]epilog");

  private OurEpilog() {}

  public static Path program() {
    return ConfigFile.tree().resolve("bin/jobstats-epilog").normalize();
  }

  /** Whether {@code program} is ours under any name, or a script that calls it. */
  public static boolean isCalledBy(Path program) {
    if (FileRights.of(program).file().endsWith("bin/jobstats")) {
      return true;
    }
    try (InputStream text = Files.newInputStream(program)) {
      return CALL.matcher(
              new String(text.readNBytes(MAX_SCRIPT_BYTES), StandardCharsets.ISO_8859_1))
          .find();
    } catch (IOException e) {
      throw Failure.of("cannot read the EpilogSlurmctld " + program, e);
    }
  }
}
