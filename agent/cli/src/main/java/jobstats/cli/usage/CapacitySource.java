package jobstats.cli.usage;

import java.util.ArrayList;
import java.util.List;
import jobstats.cli.command.Site;
import jobstats.core.fault.Failure;
import jobstats.core.job.PendingJob;
import jobstats.core.slurm.SacctPending;
import jobstats.insight.capacity.NodeSurvey;
import jobstats.insight.usage.Capacity;
import jobstats.insight.usage.UsagePeriod;
import jobstats.insight.usage.UsageSelection;
import jobstats.insight.usage.UsageTally;

/** Asks Slurm what the clusters of an answer could have given. */
final class CapacitySource {
  private CapacitySource() {}

  /** {@code tally} has every job of the selection, whose clusters are named. */
  static Capacity of(Site site, UsageSelection selection, UsageTally tally) {
    UsagePeriod period = tally.question().period();
    try {
      return Capacity.of(
          site.config(),
          NodeSurvey.ask(
              site.slurm(), selection.clusters(), period.from(), period.until(), site.log()),
          selection.owners().partitions(),
          tally,
          cluster -> pending(site, cluster),
          site.clock().instant().getEpochSecond());
    } catch (Failure e) {
      return Capacity.unknown(Failure.reason(e).replaceFirst("\\.?$", "."));
    }
  }

  private static List<PendingJob> pending(Site site, String cluster) {
    List<PendingJob> jobs = new ArrayList<>();
    SacctPending.forEach(site.slurm(), cluster, jobs::add);
    return jobs;
  }
}
