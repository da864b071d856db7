package jobstats.insight.assessment;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import jobstats.core.accounting.JobList;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.job.Job;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.core.pipeline.Pipeline;
import jobstats.core.prometheus.Fetch;
import jobstats.core.prometheus.Metrics;
import jobstats.core.store.ExternalTables;
import jobstats.core.summary.Measurement;

/** Finds rows' summaries: in AdminComment, in the external database, or from Prometheus. */
public record SummaryFinder(Optional<ExternalTables> external, Log log) {
  /**
   * What is stored for each row, of one cluster.
   *
   * @param needed whether a fault of the external database is thrown, as nothing will be measured
   */
  public Map<Job, SummaryLookup> stored(List<Row> rows, boolean needed) {
    Map<Job, SummaryLookup> found = HashMap.newHashMap(rows.size());
    List<Row> bare = new ArrayList<>();
    for (Row row : rows) {
      // A requeued job's running row can hold the summary of the attempt before.
      Optional<Js1> comment = row.job().running() ? Optional.empty() : Js1.in(row.comment());
      found.put(row.job(), read(row.job(), comment));
      if (comment.isEmpty() && !row.job().running()) {
        bare.add(row);
      }
    }
    try {
      external
          .map(tables -> tables.read(bare).iterator())
          .ifPresent(
              entries ->
                  bare.forEach(row -> found.put(row.job(), read(row.job(), entries.next()))));
    } catch (Failure e) {
      if (needed) {
        throw e;
      }
      log.warn(Failure.reason(e) + "\nAsking Prometheus instead.");
    }
    return found;
  }

  /** Whether some job's own comment shows that summaries are made. */
  public static boolean anyInComments(JobList jobs) {
    AtomicBoolean any = new AtomicBoolean();
    jobs.forEach(job -> any.compareAndSet(false, !Js1.isLackingIn(job.comment())));
    return any.get();
  }

  /** What Prometheus has now for each job. {@code fetch} may have other readers too. */
  public static Map<Job, SummaryLookup> measured(List<Job> jobs, Metrics prometheus, Fetch fetch) {
    Map<Job, SummaryLookup> found = new HashMap<>();
    if (jobs.isEmpty() || !prometheus.monitors(jobs)) {
      jobs.forEach(
          job -> found.put(job, new SummaryLookup.Missing(SummaryLookup.Cause.NOT_MONITORED)));
      return found;
    }
    for (Measurement measurement : new Pipeline(prometheus).measure(jobs, fetch)) {
      found.put(
          measurement.job(),
          switch (measurement) {
            case Measurement.TooShort _ -> new SummaryLookup.Missing(SummaryLookup.Cause.TOO_SHORT);
            case Measurement.NoData _ -> new SummaryLookup.Missing(SummaryLookup.Cause.NO_DATA);
            case Measurement.Failed failed ->
                new SummaryLookup.Missing(
                    SummaryLookup.Cause.FAILED, Failure.reason(failed.cause()));
            // Through its JSON, so that it is rounded as it will be once it is stored.
            case Measurement.Measured measured ->
                found(measured.job(), SummaryJson.write(measured.summary()), Optional.empty());
          });
    }
    return found;
  }

  private static SummaryLookup read(Job job, Optional<Js1> comment) {
    if (comment.isEmpty()) {
      return new SummaryLookup.Missing(SummaryLookup.Cause.NOT_STORED);
    }
    if (comment.get().isMarker()) {
      return new SummaryLookup.Missing(
          comment.get().equals(Js1.SHORT)
              ? SummaryLookup.Cause.TOO_SHORT
              : SummaryLookup.Cause.NO_DATA);
    }
    try {
      return found(job, comment.get().document(), comment);
    } catch (Failure e) {
      return new SummaryLookup.Missing(SummaryLookup.Cause.CORRUPT, Failure.reason(e));
    }
  }

  private static SummaryLookup found(Job job, Json.Obj document, Optional<Js1> stored) {
    return new SummaryLookup.Found(
        document, Summaries.corrected(job, SummaryJson.read(document)), stored);
  }
}
