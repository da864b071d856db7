package jobstats.core.summary;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import jobstats.core.job.Job;
import jobstats.core.series.NodeMetric;
import jobstats.core.series.Place;
import jobstats.core.series.Quantity;
import jobstats.core.series.Samples;

/** Gathers what jobstats-node has served of one job, and keeps what is this attempt's. */
public final class ExactTally {
  /** By so much a node's clock may be behind the controller's. */
  private static final long SKEW_SECONDS = 5;

  /**
   * Slurm removes a cgroup within so long of the job's end. One that stays has gone on counting.
   */
  private static final long CLEAN_UP_SECONDS = 30;

  /** A node's traffic can pass any size of memory. */
  private static final double MOST_BYTES = 0x1p61;

  private static final Set<NodeMetric> FAULTS =
      Set.of(NodeMetric.GPU_XIDS, NodeMetric.GPU_ECC_ERRORS, NodeMetric.GPU_REMAPPED_ROWS);

  /** One run of the exporter, for one cgroup or GPU. {@code since} is in seconds. */
  private record ExporterRun(Place place, double since) {}

  private final Job job;
  private final long periodSeconds;
  private final Map<ExporterRun, Map<NodeMetric, Double>> runs =
      new TreeMap<>(
          Comparator.comparingDouble(ExporterRun::since).thenComparing(ExporterRun::place));

  private final Map<ExporterRun, Map<NodeMetric, Map<String, Double>>> parts = new HashMap<>();

  ExactTally(Job job, long periodMillis) {
    this.job = job;
    this.periodSeconds = Math.ceilDiv(periodMillis, 1000);
  }

  /**
   * Of several values, the highest is the latest.
   *
   * @param part the program, channel or XID code; empty for a metric that has none
   */
  public synchronized void add(
      Place place, long sinceMillis, NodeMetric what, String part, double value) {
    double most = part.isEmpty() ? Quantity.MEMORY_USED.most() : MOST_BYTES;
    if (sinceMillis > (job.end() + 2) * 1000 || value < 0 || value > most) {
      return;
    }
    ExporterRun run = new ExporterRun(place, sinceMillis / 1000.0);
    Map<NodeMetric, Double> values =
        runs.computeIfAbsent(run, _ -> new EnumMap<>(NodeMetric.class));
    if (part.isEmpty()) {
      values.merge(what, value, Math::max);
    } else {
      parts
          .computeIfAbsent(run, _ -> new EnumMap<>(NodeMetric.class))
          .computeIfAbsent(what, _ -> new HashMap<>())
          .merge(part, value, Math::max);
    }
  }

  public synchronized boolean isEmpty() {
    return runs.isEmpty();
  }

  /**
   * Whether an exporter was there until about the job's end, and has yet to serve the final values.
   */
  synchronized boolean isPending() {
    Map<Place, Map<NodeMetric, Double>> newest = new HashMap<>();
    runs.forEach((run, values) -> newest.put(run.place(), values));
    return !job.running()
        && newest.values().stream()
            .anyMatch(
                values ->
                    !hasEnded(values)
                        && !outlived(values)
                        && lastSeen(values)
                            >= (double) (job.end() - Samples.FRESH_PERIODS * periodSeconds));
  }

  /** None for a resized job's later row, as the values are of all its rows. */
  synchronized Map<Place, ExactUse> byPlace() {
    Map<Place, ExactUse> uses = new TreeMap<>();
    Map<Place, Double> firstSeen = new HashMap<>();
    runs.forEach(
        (run, values) -> {
          if (job.resized()
              || run.since() < (double) (job.start() - SKEW_SECONDS)
              || lastSeen(values) < (double) job.start()) {
            return;
          }
          // A card that fails can leave a process that Slurm cannot kill. Its faults still count.
          boolean outlived = outlived(values);
          Predicate<NodeMetric> counts = what -> !outlived || FAULTS.contains(what);
          ExactUse before = uses.getOrDefault(run.place(), ExactUse.NONE);
          Map<NodeMetric, Double> all = new EnumMap<>(NodeMetric.class);
          all.putAll(before.values());
          values.forEach(
              (what, value) -> {
                if (counts.test(what)) {
                  all.merge(what, value, what.restarts() ? Double::sum : Math::max);
                }
              });
          Map<NodeMetric, Map<String, Double>> allParts = joined(before.parts(), run, counts);
          if (outlived) {
            uses.put(run.place(), new ExactUse(all, before.ended(), before.lost(), allParts));
            return;
          }
          double since = firstSeen.computeIfAbsent(run.place(), _ -> run.since());
          double until = hasEnded(values) ? (double) job.end() : lastSeen(values);
          double unwatched = until - since - all.getOrDefault(NodeMetric.WATCHED, 0.0);
          double lost = run.place().isGpu() ? Math.max(0, unwatched - SKEW_SECONDS) : 0;
          uses.put(run.place(), new ExactUse(all, hasEnded(values), lost, allParts));
        });
    return uses;
  }

  private Map<NodeMetric, Map<String, Double>> joined(
      Map<NodeMetric, Map<String, Double>> earlier, ExporterRun run, Predicate<NodeMetric> counts) {
    Map<NodeMetric, Map<String, Double>> all = new EnumMap<>(NodeMetric.class);
    all.putAll(earlier);
    parts
        .getOrDefault(run, Map.of())
        .forEach(
            (what, values) -> {
              if (counts.test(what)) {
                Map<String, Double> sums = new HashMap<>(earlier.getOrDefault(what, Map.of()));
                values.forEach(
                    (part, value) ->
                        sums.merge(part, value, what.restarts() ? Double::sum : Math::max));
                all.put(what, sums);
              }
            });
    return all;
  }

  private boolean outlived(Map<NodeMetric, Double> values) {
    return lastSeen(values) > (double) (job.end() + CLEAN_UP_SECONDS);
  }

  private static double lastSeen(Map<NodeMetric, Double> values) {
    return values.getOrDefault(NodeMetric.LAST_SEEN, 0.0);
  }

  private static boolean hasEnded(Map<NodeMetric, Double> values) {
    return values.getOrDefault(NodeMetric.ENDED, 0.0) > 0;
  }

  /**
   * The last second before {@code before} at which an exporter first saw the job, long after its
   * start.
   */
  public synchronized OptionalLong restart(long before) {
    Map<Place, Double> first = new HashMap<>();
    runs.keySet().forEach(run -> first.putIfAbsent(run.place(), run.since()));
    return first.values().stream()
        .mapToLong(Double::longValue)
        .filter(since -> !job.resized() && since > job.start() + CLEAN_UP_SECONDS && since < before)
        .max();
  }
}
