package jobstats.core.summary;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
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

  /**
   * A run of which only the time is known so far.
   *
   * @param lastSeen in seconds since 1970
   */
  public record Unread(long sinceMillis, long lastSeen) {}

  private final Job job;
  private final long periodMillis;
  private final Map<Place, NavigableMap<Long, ExporterRun>> runs = new TreeMap<>();

  ExactTally(Job job, long periodMillis) {
    this.job = job;
    this.periodMillis = periodMillis;
  }

  /** {@code part} is the value of the metric's {@link NodeMetric#partLabel}, or empty. */
  public synchronized void add(
      Place place, long sinceMillis, NodeMetric what, String part, double value) {
    double most = part.isEmpty() ? Quantity.MEMORY_USED.most() : MOST_BYTES;
    if (sinceMillis <= (job.end() + 2) * 1000 && value >= 0 && value <= most) {
      runs.computeIfAbsent(place, _ -> new TreeMap<>())
          .computeIfAbsent(sinceMillis, ExporterRun::new)
          .add(what, part, value);
    }
  }

  public synchronized boolean isEmpty() {
    return runs.isEmpty();
  }

  /** Whether an exporter may yet serve more of the job. */
  synchronized boolean isPending() {
    return !job.running()
        && runs.entrySet().stream()
            .anyMatch(place -> isPending(place.getKey(), place.getValue().lastEntry().getValue()));
  }

  private boolean isPending(Place place, ExporterRun newest) {
    if (!newest.hasEnded()) {
      return !outlived(newest)
          && newest.lastSeen()
              >= (double) job.end() - Samples.FRESH_PERIODS * periodMillis / 1000.0;
    }
    // A further step may have come and gone since the last scrape.
    long end = newest.comesAndGoes() ? job.end() + 1 : job.end() - CLEAN_UP_SECONDS;
    return !place.isGpu() && isOwn(newest) && newest.knownUntil() < (double) end;
  }

  /** None for a resized job's later row, as the values are of all its rows. */
  synchronized Map<Place, ExactUse> byPlace() {
    Map<Place, ExactUse> uses = new TreeMap<>();
    runs.forEach(
        (place, all) -> {
          List<ExporterRun> own = all.values().stream().filter(this::isOwn).toList();
          RunSum sum = new RunSum(job, place, periodMillis);
          for (ExporterRun run : own) {
            if (outlived(run)) {
              sum.addFaults(run);
            } else {
              sum.add(run);
            }
          }
          if (!own.isEmpty()) {
            uses.put(place, sum.total());
          }
        });
    return uses;
  }

  /**
   * Whether there can be runs from before those that were found at the job's end: an exporter has
   * restarted, or a node has long had no step.
   */
  public synchronized boolean mayLackRuns() {
    return !job.resized()
        && !runs.isEmpty()
        && (runs.keySet().stream().filter(place -> !place.isGpu()).count()
                < job.allocation().nodes()
            || runs.values().stream()
                .anyMatch(all -> all.firstKey() > (job.start() + CLEAN_UP_SECONDS) * 1000));
  }

  public synchronized List<Unread> unread() {
    return runs.values().stream()
        .flatMap(all -> all.values().stream())
        .filter(run -> isOwn(run) && run.values().size() == 1)
        .map(run -> new Unread(run.sinceMillis(), (long) run.lastSeen()))
        .toList();
  }

  private boolean isOwn(ExporterRun run) {
    return !job.resized()
        && run.since() >= (double) (job.start() - SKEW_SECONDS)
        && run.lastSeen() >= (double) job.start();
  }

  private boolean outlived(ExporterRun run) {
    return run.lastSeen() > (double) (job.end() + CLEAN_UP_SECONDS);
  }
}
