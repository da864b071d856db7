package jobstats.cli.check;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import jobstats.core.config.ConfigFile;
import jobstats.core.fault.Failure;

/** slurmctld calls our epilog, directly or from the site's script. */
final class EpilogCheck implements Check {
  private static final int MAX_SCRIPT_BYTES = 1 << 20;
  private static final Pattern CALL = Pattern.compile("(?m)^[^#\\n]*jobstats[- ]epilog");

  @Override
  public List<CheckResult> run(Inspection inspection) {
    Path ours = ConfigFile.tree().resolve("bin/jobstats-epilog").normalize();
    List<Path> programs =
        inspection.controller().all("EpilogSlurmctld").stream().map(Path::of).toList();
    if (programs.isEmpty()) {
      return List.of(
          CheckResult.fault(
              "slurmctld has no EpilogSlurmctld. Add EpilogSlurmctld="
                  + ours
                  + " to slurm.conf, and run scontrol reconfigure."));
    }
    Controller controller = inspection.ownController();
    for (Path program : programs) {
      if (!Files.isExecutable(program)
          || FileRights.of(program).denies(controller.userId(), FileRights.EXECUTE)) {
        return List.of(
            CheckResult.fault(
                "the EpilogSlurmctld "
                    + program
                    + " is missing, or "
                    + controller.userName()
                    + " cannot run it. Install it with mode 755."));
      }
      if (callsUs(program)) {
        return List.of(CheckResult.pass("EpilogSlurmctld=" + program));
      }
    }
    return List.of(
        CheckResult.warning(
            "the EpilogSlurmctld "
                + programs.getFirst()
                + " does not seem to call "
                + ours
                + ". Add that call before anything that can exit."));
  }

  private static boolean callsUs(Path program) {
    // A link may have any name; what it leads to counts.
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
