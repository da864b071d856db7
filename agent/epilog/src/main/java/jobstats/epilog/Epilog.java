package jobstats.epilog;

import java.time.Duration;
import java.util.List;
import jobstats.core.config.Config;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.job.ClusterName;

/** Slurm's EpilogSlurmctld. It notes the job in the spool, sees that a worker runs, and exits 0. */
public final class Epilog {
  private static final String USAGE =
      """
      Usage: jobstats-epilog [--config FILE]
      slurmctld runs this when a job ends, given this line in slurm.conf:
        EpilogSlurmctld=/usr/bin/jobstats-epilog
      It leaves the job to a background worker, which stores the job's summary.
      It reads SLURM_JOB_ID and SLURM_CLUSTER_NAME, and always exits 0.
      For errors, see: journalctl -t jobstats-epilog -t jobstats-worker
      """;

  private Epilog() {}

  public static void run(List<String> arguments) {
    if (arguments.contains("--help") || arguments.contains("-h")) {
      System.out.print(USAGE);
      return;
    }
    Hook hook = new Hook("jobstats-epilog", Duration.ofSeconds(2));
    hook.guard(
        () -> {
          Config config = hook.config(Hook.configOption(arguments));
          String id = Hook.variable("SLURM_JOB_ID");
          if (!id.matches("[1-9]\\d{0,9}")) {
            throw new Failure(
                "SLURM_JOB_ID is " + Printable.quoted(id) + ", which is not a job id");
          }
          hook.enqueue(
              config,
              SummaryHandler.entry(
                  ClusterName.checked(Hook.variable("SLURM_CLUSTER_NAME")), Long.parseLong(id)));
        });
    Runtime.getRuntime().halt(0);
  }
}
