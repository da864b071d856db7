package jobstats.node.collect;

import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import jobstats.core.series.NodeMetric;

/**
 * The {@link NodeMetric} values of one job on the node or on one GPU, from when it is first seen.
 */
public final class JobCounters {
  /** A longer pause between two samples is time that was not watched. */
  private static final long LONGEST_STEP_MILLIS = 5000;

  /** Slurm starts a requeued job no sooner than 120 s later, unless it is told to. */
  public static final long SAME_ATTEMPT_MILLIS = 100_000;

  private static final int LAST_SCRAPES = 3;

  /** A second scraper must not use up the scrapes of the first. */
  private static final Duration LEAST_LINGER = Duration.ofMinutes(2);

  private final Labels labels;
  private final Map<NodeMetric, Double> values = new EnumMap<>(NodeMetric.class);
  private final Map<NodeMetric, Map<String, Double>> parts = new EnumMap<>(NodeMetric.class);
  private long lastMillis;
  private boolean ended;
  private int scrapesSinceEnd;

  public JobCounters(String job, Optional<String> gpu, long nowMillis) {
    Labels own =
        Labels.NONE
            .with(NodeMetric.JOB_LABEL, job)
            .with(NodeMetric.SINCE_LABEL, Long.toString(nowMillis));
    labels = gpu.map(key -> own.with(NodeMetric.GPU_LABEL, key)).orElse(own);
    lastMillis = nowMillis;
  }

  /** Notes a sample, and returns the seconds that it stands for. */
  public double step(long nowMillis) {
    double seconds = Math.clamp(nowMillis - lastMillis, 0, LONGEST_STEP_MILLIS) / 1000.0;
    lastMillis = nowMillis;
    add(NodeMetric.WATCHED, seconds);
    return seconds;
  }

  /** Notes that the job is still there, though it could not be read. */
  public void skip(long nowMillis) {
    lastMillis = nowMillis;
  }

  /** NaN if it has none. */
  public double get(NodeMetric what) {
    return values.getOrDefault(what, Double.NaN);
  }

  /** Here and below, NaN is a reading that failed, and changes nothing. */
  public void raise(NodeMetric what, double value) {
    if (value >= 0 && (Double.isNaN(get(what)) || value > get(what))) {
      values.put(what, value);
    }
  }

  public void set(NodeMetric what, double value) {
    if (!Double.isNaN(value)) {
      values.put(what, value);
    }
  }

  public void add(NodeMetric what, double amount) {
    raise(what, (Double.isNaN(get(what)) ? 0 : get(what)) + amount);
  }

  /** The values of a metric that has one for each program, channel or XID code. */
  public Map<String, Double> parts(NodeMetric what) {
    return parts.getOrDefault(what, Map.of());
  }

  public void setParts(NodeMetric what, Map<String, Double> byLabel) {
    parts.put(what, byLabel);
  }

  public void end() {
    ended = true;
    if (values.containsKey(NodeMetric.ABSENT_UNTIL)) {
      raise(NodeMetric.ABSENT_UNTIL, lastMillis / 1000.0);
    }
  }

  /** Notes that the job has no cgroup now: it has ended, or is between two steps. */
  public void pause(long nowMillis) {
    ended = true;
    raise(NodeMetric.ABSENT_UNTIL, Math.max(nowMillis, lastMillis) / 1000.0);
  }

  /** Whether a cgroup that comes now is of the same attempt. */
  public boolean canResume(long nowMillis) {
    return Math.abs(nowMillis - lastMillis) <= SAME_ATTEMPT_MILLIS;
  }

  /** The pause counts as watched, as a job without a cgroup uses nothing. */
  public void resume(long nowMillis) {
    add(NodeMetric.WATCHED, Math.max(0, nowMillis - lastMillis) / 1000.0);
    lastMillis = nowMillis;
    ended = false;
    scrapesSinceEnd = 0;
  }

  /** Whether its final values have been served for long enough. */
  public boolean isSpent(long nowMillis) {
    return nowMillis - lastMillis
        > (scrapesSinceEnd >= LAST_SCRAPES ? LEAST_LINGER : NodeMetric.LINGER).toMillis();
  }

  public void write(Exposition out) {
    set(NodeMetric.LAST_SEEN, lastMillis / 1000.0);
    set(NodeMetric.ENDED, ended ? 1 : 0);
    scrapesSinceEnd += ended ? 1 : 0;
    values.forEach((what, value) -> out.add(what.metric(), labels, value));
    parts.forEach(
        (what, byLabel) -> {
          if (what != NodeMetric.PROGRAM_CPU || out.wants(Exposition.Part.PROGRAMS)) {
            String label = what.partLabel().orElseThrow();
            byLabel.forEach(
                (part, value) -> out.add(what.metric(), labels.with(label, part), value));
          }
        });
  }
}
