package jobstats.cli.check;

import java.util.List;
import jobstats.core.config.Durations;
import jobstats.core.fault.Failure;
import jobstats.core.slurm.SlurmVersion;

/** Slurm's commands run, and reach slurmctld and slurmdbd. */
final class SlurmCheck implements Check {
  private static final int OLDEST_YEAR = 22;

  @Override
  public String subject() {
    return "slurm";
  }

  @Override
  public List<Finding> run(Inspection inspection) {
    SlurmVersion version = inspection.version();
    return List.of(
        version.year() < OLDEST_YEAR
            ? Finding.warning(
                "Slurm "
                    + version
                    + " is older than 22.05, the oldest that is supported. Upgrade it.")
            : Finding.pass("Slurm " + version),
        controller(inspection),
        accounting(inspection));
  }

  private static Finding controller(Inspection inspection) {
    try {
      return Finding.pass("slurmctld answers for the cluster " + inspection.controller().cluster());
    } catch (Failure e) {
      return Finding.fault(
          Failure.reason(e)
              + " See that slurmctld runs, and check slurm.conf and slurm.bin_dir in "
              + inspection.config().where()
              + ".");
    }
  }

  private static Finding accounting(Inspection inspection) {
    try {
      return inspection.recentRows().isEmpty()
          ? Finding.warning(
              "sacct shows no job of the last week that ran for "
                  + Durations.format(TrialJobs.shortest(inspection.config().prometheus()))
                  + " or more. Run one, and check again.")
          : Finding.pass("sacct reads the accounting database");
    } catch (Failure e) {
      return Finding.fault(Failure.reason(e));
    }
  }
}
