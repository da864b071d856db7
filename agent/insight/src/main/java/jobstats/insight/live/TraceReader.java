package jobstats.insight.live;

import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.prometheus.Fetch;
import jobstats.core.prometheus.Metrics;
import jobstats.core.series.Quantity;

/** Reads the GPUs of many jobs in rounds, each of which goes further back for fewer of them. */
public final class TraceReader {
  /** So many sampling periods are "the last minutes". */
  private static final int RECENT_PERIODS = 10;

  private final Metrics prometheus;

  private Optional<Failure> fault = Optional.empty();

  public TraceReader(Metrics prometheus) {
    this.prometheus = prometheus;
  }

  public static long recentSeconds(PrometheusConfig config) {
    return Math.ceilDiv(RECENT_PERIODS * config.samplingPeriod().toMillis(), 1000);
  }

  /** Why some jobs could not be read. They stay unknown. */
  public Optional<Failure> fault() {
    return fault;
  }

  /** Reads each job back to {@code from}, from where it was left or else from its end. */
  public void readBack(List<JobTrace> traces, long from) {
    Map<Job, JobTrace> parts = new LinkedHashMap<>();
    traces.stream()
        .filter(trace -> trace.readFrom() > from)
        .forEach(trace -> parts.put(trace.job().between(from, trace.readFrom()), trace));
    read(Fetch.together(prometheus), parts);
  }

  /** Runs {@code fetch} with these parts of jobs added to it, and returns those that failed. */
  public Set<Job> read(Fetch fetch, Map<Job, JobTrace> parts) {
    parts.forEach(
        (part, trace) ->
            fetch.tracks(part, EnumSet.of(Quantity.GPU_LOAD, Quantity.GPU_VIDEO_LOAD), trace::add));
    fetch.from(new BusySource(prometheus, parts), List.copyOf(parts.keySet()));
    Map<Job, Failure> failures = fetch.run();
    parts.forEach((part, trace) -> trace.settle(part.start(), !failures.containsKey(part)));
    fault = fault.or(() -> failures.values().stream().findAny());

    return failures.keySet();
  }
}
