package jobstats.cli.check;

import java.util.List;
import jobstats.core.config.Durations;
import jobstats.core.fault.Failure;
import jobstats.core.slurm.SlurmVersion;

/** Slurm's commands run, and reach slurmctld and slurmdbd. */
final class SlurmCheck implements Check {
  private static final int OLDEST_YEAR = 22;

  @Override
  public List<CheckResult> run(Inspection inspection) {
    SlurmVersion version = inspection.version();
    return List.of(
        version.year() < OLDEST_YEAR
            ? CheckResult.warning(
                "Slurm "
                    + version
                    + " is older than 22.05, the oldest that is supported. Upgrade it.")
            : CheckResult.pass("Slurm " + version),
        controller(inspection),
        accounting(inspection));
  }

  private static CheckResult controller(Inspection inspection) {
    try {
      return CheckResult.pass(
          "slurmctld answers for the cluster " + inspection.controller().cluster());
    } catch (Failure e) {
      return CheckResult.fault(
          Failure.reason(e)
              + " See that slurmctld runs, and check slurm.conf and slurm.bin_dir in "
              + inspection.config().where()
              + ".");
    }
  }

  private static CheckResult accounting(Inspection inspection) {
    try {
      return inspection.recentRows().isEmpty() && !inspection.config().prometheus().isOff()
          ? CheckResult.warning(
              "sacct shows no job of the last week that ran for "
                  + Durations.format(TrialJobs.shortest(inspection.config().prometheus()))
                  + " or more. Run one, and check again.")
          : CheckResult.pass("sacct reads the accounting database");
    } catch (Failure e) {
      return CheckResult.fault(Failure.reason(e));
    }
  }
}
