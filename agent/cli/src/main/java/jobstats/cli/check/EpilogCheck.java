package jobstats.cli.check;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** slurmctld calls our epilog, directly or from the site's script. */
final class EpilogCheck implements Check {

  @Override
  public List<CheckResult> run(Inspection inspection) {
    Path ours = OurEpilog.program();
    List<Path> programs =
        inspection.controller().settings().all("EpilogSlurmctld").stream().map(Path::of).toList();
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
      if (OurEpilog.isCalledBy(program)) {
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
}
