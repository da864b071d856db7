package jobstats.web.index;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import jobstats.core.accounting.JobScope;
import jobstats.insight.advice.WaitRange;
import jobstats.insight.usage.UsagePeriod;
import jobstats.insight.usage.WaitSample;
import jobstats.web.identity.Visibility;

/**
 * The jobs of one partition that are of about one size.
 *
 * @param gpuType empty for any
 * @param bytes over all nodes; 0 for any
 * @param seconds of the time limit; 0 for any
 */
public record LikeJobs(
    String cluster,
    String partition,
    long cpus,
    long gpus,
    String gpuType,
    long bytes,
    long seconds) {
  private static final int LEAST_JOBS = 20;

  /** The jobs of fewer users say too much of each, to a viewer who may not see them. */
  private static final int LEAST_USERS = 3;

  private static final double FACTOR = 1.5;
  private static final double MEMORY_FACTOR = 2;

  UsageScope scope() {
    return new UsageScope(
        cluster,
        new Visibility(true, 0, Set.of()),
        new JobScope(List.of(), List.of(), List.of(partition)));
  }

  /** An array counts once, with its first task, as the others wait for each other. */
  Optional<WaitRange> waits(IndexRows rows, UsagePeriod period, Visibility viewer)
      throws SQLException {
    List<String> like =
        new ArrayList<>(
            List.of(
                "core_hours > 0",
                near("queued_cores", (double) cpus, FACTOR),
                near("queued_cores * gpu_hours / core_hours", (double) gpus, FACTOR)));
    if (bytes > 0) {
      like.add(
          near(
              "queued_cores * memory_gb_hours / core_hours",
              (double) bytes / (1 << 30),
              MEMORY_FACTOR));
    }
    if (seconds > 0) {
      like.add(near("time_limit", (double) seconds, FACTOR));
    }
    List<String> types = gpus > 0 && !gpuType.isEmpty() ? List.of(gpuType) : List.of();
    types.forEach(_ -> like.add("gpu_model = ?"));
    WaitSample sample = new WaitSample();
    Set<Long> users = new HashSet<>();
    Set<Long> hidden = new HashSet<>();
    rows.forEach(
        "SELECT uid, account, min(waited) FROM %s WHERE %s GROUP BY uid, account, split_part(job_id, '_', 1)"
            .formatted(rows.starts(period), String.join(" AND ", like)),
        types,
        row -> {
          users.add(row.getLong(1));
          if (!viewer.includes(row.getLong(1), row.getString(2))) {
            hidden.add(row.getLong(1));
          }
          sample.add(row.getLong(3));
        });
    return sample.size() < LEAST_JOBS || (!hidden.isEmpty() && users.size() < LEAST_USERS)
        ? Optional.empty()
        : Optional.of(new WaitRange(sample.size(), sample.percentile(10), sample.percentile(90)));
  }

  private static String near(String figure, double wanted, double factor) {
    return "round(%s, 6) BETWEEN %s AND %s".formatted(figure, wanted / factor, wanted * factor);
  }
}
