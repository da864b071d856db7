package jobstats.core.pipeline;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.core.prometheus.Fetch;
import jobstats.core.prometheus.Prometheus;
import jobstats.core.series.Quantity;
import jobstats.core.summary.Measurement;
import jobstats.core.summary.Tally;
import org.jspecify.annotations.Nullable;

/** Measures jobs, and turns the measurements that a caller accepts into comments. */
public final class Pipeline {
  private final Prometheus prometheus;

  public Pipeline(Prometheus prometheus) {
    this.prometheus = prometheus;
  }

  /** One measurement for each job, in the same order. A fault of one job leaves the others be. */
  public List<Measurement> measure(List<Job> jobs) {
    PrometheusConfig config = prometheus.config();
    Map<Job, Tally> tallies = new HashMap<>();
    for (Job job : jobs) {
      if (job.seconds() * 1000 >= 2 * config.samplingPeriod().toMillis()) {
        tallies.put(job, new Tally(job, config.samplingPeriod(), config.exporters()));
      }
    }
    Map<Job, Failure> failures =
        new Fetch(prometheus)
            .tracks(
                List.copyOf(tallies.keySet()),
                Quantity.SUMMARISED,
                track -> Objects.requireNonNull(tallies.get(track.job())).add(track))
            .run();
    return jobs.stream().map(job -> measurement(job, tallies.get(job), failures.get(job))).toList();
  }

  /** The comment for each measurement, none of which has failed, in the same order. */
  public List<Js1> comments(List<Measurement> accepted) {
    return accepted.stream().map(Pipeline::comment).toList();
  }

  private static Js1 comment(Measurement measurement) {
    return switch (measurement) {
      case Measurement.TooShort _ -> Js1.SHORT;
      case Measurement.NoData _ -> Js1.NONE;
      case Measurement.Measured measured -> Js1.of(SummaryJson.write(measured.summary()));
      case Measurement.Failed failed -> throw failed.cause();
    };
  }

  private static Measurement measurement(
      Job job, @Nullable Tally tally, @Nullable Failure failure) {
    if (failure != null) {
      return new Measurement.Failed(job, failure);
    }
    try {
      return tally == null ? new Measurement.TooShort(job) : tally.result();
    } catch (Failure e) {
      return new Measurement.Failed(job, e);
    }
  }
}
