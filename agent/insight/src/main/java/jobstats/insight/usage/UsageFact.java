package jobstats.insight.usage;

import java.util.OptionalLong;
import jobstats.insight.diagnosis.Waste;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;

/**
 * One row of accounting, cut down to what usage needs. Times are in seconds since 1970.
 *
 * @param submitted with the raw id, it tells the row from all others of its cluster
 * @param workload its name with its kind; empty where nothing tells what work the job was
 */
public record UsageFact(
    long rawId,
    long submitted,
    String label,
    String name,
    String workload,
    long uid,
    Membership groups,
    long start,
    long end,
    Waste waste,
    Totals sums,
    QueueWait queued) {

  /** The seconds from its eligible time to its start. */
  public OptionalLong waited() {
    return queued.eligible() > 0
        ? OptionalLong.of(start - queued.eligible())
        : OptionalLong.empty();
  }

  /**
   * The part from {@code from} up to {@code until}. Figures are spread evenly over the job's time,
   * as neither Slurm nor a summary says when it was suspended or busy.
   */
  public Totals within(long from, long until) {
    boolean starts = start >= from && start < until;
    double share =
        end > start
            ? Math.max(0, Math.min(end, until) - Math.max(start, from)) / (double) (end - start)
            : starts ? 1 : 0;
    return Totals.ofPeriod(
        summand -> sums.get(summand) * (summand == Summand.JOBS ? (starts ? 1 : 0) : share));
  }

  /** This, with the sums of its part in the period. */
  public UsageFact partIn(UsagePeriod period) {
    return new UsageFact(
        rawId,
        submitted,
        label,
        name,
        workload,
        uid,
        groups,
        start,
        end,
        waste,
        within(period.from(), period.until()),
        queued);
  }

  public UsageFact ofUser(String user) {
    return new UsageFact(
        rawId,
        submitted,
        label,
        name,
        workload,
        uid,
        groups.ofUser(user),
        start,
        end,
        waste,
        sums,
        queued);
  }
}
