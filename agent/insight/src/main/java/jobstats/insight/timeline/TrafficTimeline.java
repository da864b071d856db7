package jobstats.insight.timeline;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import jobstats.core.job.Job;
import jobstats.core.prometheus.Metrics;
import jobstats.core.series.Samples;

/**
 * What a job's nodes read and wrote over time, summed over them. It is the job's own only in the
 * steps in which it had all of them alone. Nothing here tells of the other jobs but that there were
 * some.
 */
public final class TrafficTimeline {
  /** With samples for less of the nodes' time in a step, a sum would be too low. */
  private static final double ENOUGH = 0.9;

  private final Job job;
  private final int size;

  /**
   * By step: the sums of the nodes' rates, how many nodes have samples, and whether one was shared.
   */
  private final SortedMap<Flow, double[]> rates = new TreeMap<>();

  private final int[] seen;
  private final boolean[] shared;
  private int nodes;

  TrafficTimeline(Job job, int size) {
    this.job = job;
    this.size = size;
    this.seen = new int[size];
    this.shared = new boolean[size];
  }

  /**
   * In at most {@code points} steps, of all the job's nodes or of one. It is empty without
   * jobstats-node, and a {@link Failure} if the server fails.
   */
  public static TrafficTimeline fetch(
      Metrics prometheus, Job job, int points, Optional<String> node) {
    return new NodeCounters(prometheus, job).timeline(points, node);
  }

  public int size() {
    return size;
  }

  /** Those that have something to show. */
  public List<Flow> flows() {
    return rates.keySet().stream().filter(flow -> peak(flow) >= flow.leastRate() * nodes).toList();
  }

  /** In a second; NaN where it is unknown. */
  public double rate(Flow flow, int step) {
    double[] sums = rates.get(flow);
    return sums != null && isSeen(step) ? sums[step] : Double.NaN;
  }

  public double peak(Flow flow) {
    return IntStream.range(0, size)
        .mapToDouble(step -> rate(flow, step))
        .filter(Double::isFinite)
        .max()
        .orElse(0);
  }

  /** Whether the step's rates are known, and may hold other jobs' traffic. */
  public boolean isShared(int step) {
    return shared[step] && isSeen(step);
  }

  private boolean isSeen(int step) {
    return seen[step] > 0 && seen[step] >= ENOUGH * nodes;
  }

  /**
   * Adds a node, whose samples all lie in the job's time.
   *
   * @param jobs how many jobs it had at each scrape
   * @param longestGap in milliseconds; a longer one stays a gap
   */
  void add(Samples jobs, Map<Flow, Samples> counters, long longestGap) {
    nodes++;
    double[] millis = new double[size];
    for (int i = 1; i < jobs.size(); i++) {
      long from = jobs.time(i - 1);
      long to = jobs.time(i);
      if (to - from <= longestGap) {
        boolean alone = jobs.value(i - 1) == 1 && jobs.value(i) == 1;
        for (int step = step(from); step <= step(to - 1); step++) {
          millis[step] += overlap(step, from, to);
          shared[step] |= !alone;
        }
      }
    }
    for (int step = 0; step < size; step++) {
      seen[step] += millis[step] > 0 ? 1 : 0;
    }
    counters.forEach(
        (flow, counter) ->
            add(rates.computeIfAbsent(flow, _ -> new double[size]), counter, millis, longestGap));
  }

  /** {@code nodeMillis} is the time in each step in which the node was scraped. */
  private void add(double[] sums, Samples counter, double[] nodeMillis, long longestGap) {
    boolean[] broken = new boolean[size];
    double[] amounts = new double[size];
    double[] millis = new double[size];
    for (int i = 1; i < counter.size(); i++) {
      long from = counter.time(i - 1);
      long to = counter.time(i);
      double increase = counter.value(i) - counter.value(i - 1);
      for (int step = step(from); step <= step(to - 1); step++) {
        // What a counter did in a gap, or around a fall as at a restart, is not known.
        if (increase < 0 || to - from > longestGap) {
          broken[step] = true;
        } else {
          amounts[step] += increase * overlap(step, from, to) / (double) (to - from);
          millis[step] += overlap(step, from, to);
        }
      }
    }
    for (int step = 0; step < size; step++) {
      if (millis[step] > 0) {
        sums[step] += 1000 * amounts[step] / millis[step];
      } else if (broken[step] && nodeMillis[step] > 0) {
        sums[step] = Double.NaN;
      }
    }
  }

  private double overlap(int step, long from, long to) {
    double length = (double) job.span() * 1000 / size;
    double first = (double) job.start() * 1000 + step * length;
    return Math.max(0, Math.min((double) to, first + length) - Math.max((double) from, first));
  }

  private int step(long time) {
    return Math.clamp(
        (time - job.start() * 1000) * size / Math.max(1, job.span() * 1000), 0, size - 1);
  }
}
