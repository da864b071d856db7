package jobstats.insight.digest;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jobstats.core.job.JobId;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.UsageConfig;
import jobstats.insight.usage.UsageFact;

/** One user's waste by workload. A job of unknown work stands alone, or with its array. */
final class WorstWorkloads {
  /** Past so many, the less wasteful half is forgotten: some users give each job its own name. */
  private static final int MOST = 2000;

  /** The id that leads a job's array counts only where its workload is not known. */
  private record Key(String workload, String leader) {}

  /**
   * The jobs of one workload.
   *
   * @param worst the most wasteful of them, with the sums of its part in the period
   */
  record Entry(UsageFact worst, long jobs, double coreHours, double gpuHours) {}

  private final UsageConfig config;
  private final Map<Key, Entry> byWorkload = new HashMap<>();

  WorstWorkloads(UsageConfig config) {
    this.config = config;
  }

  /** {@code part} has the sums of a job's part in the period. */
  void add(UsageFact part) {
    Totals sums = part.sums();
    if (config.waste(sums) > 0) {
      byWorkload.merge(
          keyOf(part),
          new Entry(
              part, 1, sums.get(Summand.WASTED_CORE_HOURS), sums.get(Summand.WASTED_GPU_HOURS)),
          this::sum);
    }
    if (byWorkload.size() > MOST) {
      List<Entry> kept = worst(MOST / 2);
      byWorkload.clear();
      kept.forEach(waste -> byWorkload.put(keyOf(waste.worst()), waste));
    }
  }

  /** The most wasteful first. */
  List<Entry> worst(int count) {
    return byWorkload.values().stream()
        .sorted(
            Comparator.comparingDouble((Entry one) -> config.waste(one.coreHours(), one.gpuHours()))
                .thenComparingLong(one -> one.worst().rawId())
                .reversed())
        .limit(count)
        .toList();
  }

  private Entry sum(Entry one, Entry other) {
    boolean worse = config.waste(other.worst().sums()) >= config.waste(one.worst().sums());
    return new Entry(
        (worse ? other : one).worst(),
        one.jobs() + other.jobs(),
        one.coreHours() + other.coreHours(),
        one.gpuHours() + other.gpuHours());
  }

  private static Key keyOf(UsageFact job) {
    return new Key(job.workload(), job.workload().isEmpty() ? JobId.leaderOf(job.label()) : "");
  }
}
