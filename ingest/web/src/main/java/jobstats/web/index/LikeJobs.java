package jobstats.web.index;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import jobstats.core.accounting.JobScope;
import jobstats.insight.advice.SimilarJobs;
import jobstats.insight.advice.WaitRange;
import jobstats.insight.usage.UsagePeriod;
import jobstats.insight.usage.WaitSample;
import jobstats.web.identity.Visibility;

/** The similar jobs of one cluster, as the index has them. */
public record LikeJobs(String cluster, SimilarJobs size) {
  /** The jobs of fewer users say too much of each, to a viewer who may not see them. */
  private static final int LEAST_USERS = 3;

  UsageScope scope() {
    return new UsageScope(
        cluster,
        new Visibility(true, 0, Set.of()),
        new JobScope(List.of(), List.of(), List.of(size.partition())));
  }

  /** An array counts once, with its first task, as the others wait for each other. */
  Optional<WaitRange> waits(IndexRows rows, UsagePeriod period, Visibility viewer)
      throws SQLException {
    List<String> like =
        new ArrayList<>(
            List.of(
                "core_hours > 0",
                within("queued_cores", size.cpuBand()),
                within("queued_cores * gpu_hours / core_hours", size.gpuBand())));
    size.byteBand()
        .map(bytes -> new SimilarJobs.Band(bytes.least() / (1 << 30), bytes.most() / (1 << 30)))
        .ifPresent(band -> like.add(within("queued_cores * memory_gb_hours / core_hours", band)));
    size.secondBand().ifPresent(band -> like.add(within("time_limit", band)));
    List<String> types = size.model().stream().toList();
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
    return !hidden.isEmpty() && users.size() < LEAST_USERS
        ? Optional.empty()
        : WaitRange.of(sample.size(), sample::percentile);
  }

  private static String within(String figure, SimilarJobs.Band band) {
    return "round(%s, 6) BETWEEN %s AND %s".formatted(figure, band.least(), band.most());
  }
}
