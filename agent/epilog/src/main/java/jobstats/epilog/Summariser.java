package jobstats.epilog;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.job.Job;
import jobstats.core.js1.Js1;
import jobstats.core.pipeline.Pipeline;
import jobstats.core.prometheus.Absence;
import jobstats.core.prometheus.Metrics;
import jobstats.core.prometheus.ThrottledMetrics;
import jobstats.core.summary.Measurement;
import org.jspecify.annotations.Nullable;

/**
 * Makes the comments of jobs whose data is complete. A job is read whole about once: while data is
 * missing, only its end is looked at, but for one more reading after {@code settle}. Large jobs are
 * read on a thread of their own.
 */
public final class Summariser implements AutoCloseable {
  /** In sampling periods of one node or GPU. Reading this many takes some tenths of a second. */
  private static final long LARGE = 25_000;

  /** Large jobs are read together up to this size. */
  private static final long LARGE_BATCH = 20 * LARGE;

  /** Coverage looks at the last three periods. */
  private static final int TAIL_PERIODS = 4;

  private static final Duration EXPLAIN_EVERY = Duration.ofMinutes(1);

  private static final Progress.Waiting NO_DATA =
      new Progress.Waiting("Prometheus has no data for it");

  private final PrometheusConfig config;
  private final Absence absence;
  private final Pipeline quick;
  private final Pipeline slow;
  private final InstantSource clock;
  private final Log faults;

  /** What the last whole reading of each job gave. */
  private final Map<Job, Progress> known = new HashMap<>();

  /** The jobs that were read whole after late samples had had their time. */
  private final Set<Job> readLate = ConcurrentHashMap.newKeySet();

  private @Nullable FutureTask<Map<Job, Progress>> large;
  private Instant lastExplained = Instant.EPOCH;

  /** {@code pipelines} makes the site's pipeline over a server. */
  public Summariser(
      Metrics prometheus, Function<Metrics, Pipeline> pipelines, InstantSource clock, Log log) {
    this.config = prometheus.config();
    this.absence = new Absence(prometheus);
    this.quick = pipelines.apply(prometheus);
    this.slow = pipelines.apply(new ThrottledMetrics(prometheus)).patient();
    this.clock = clock;
    this.faults = log.withoutRepeats(clock);
  }

  /** The progress of each of {@code jobs}, which have ended. */
  Map<Job, Progress> advance(List<Job> jobs) {
    // After a large job none starts in the same call, so that the worker can hand over.
    boolean free = large == null;
    Map<Job, Progress> progress = new HashMap<>(collectLarge());
    List<Job> whole = new ArrayList<>();
    List<Job> tails = new ArrayList<>();
    for (Job job : jobs) {
      if (known.get(job) instanceof Progress.Ready ready) {
        progress.put(job, ready);
      } else if (isLarge(job) && !free) {
        progress.putIfAbsent(job, new Progress.Queued());
      } else {
        (isLarge(job) || known.containsKey(job) ? tails : whole).add(job);
      }
    }
    progress.putAll(unfinishedAtEnd(tails));
    tails.removeIf(progress::containsKey);
    tails.stream().filter(job -> !isLarge(job)).forEach(whole::add);
    Map<Job, Progress> read = read(quick, whole);
    known.putAll(read);
    progress.putAll(read);
    explainOneWithoutData(read);
    tails.removeIf(progress::containsKey);
    startLarge(tails);
    tails.forEach(job -> progress.put(job, new Progress.Queued()));
    return progress;
  }

  void forget(Predicate<Job> over) {
    known.keySet().removeIf(over);
    readLate.removeIf(over);
  }

  boolean isBusy() {
    return large != null;
  }

  @Override
  public void close() {
    if (large != null) {
      large.cancel(true);
    }
  }

  /** Finding the cause takes a dozen queries, and most often all such jobs share it. */
  private void explainOneWithoutData(Map<Job, Progress> read) {
    Instant now = clock.instant();
    for (Job job : read.keySet()) {
      if (NO_DATA.equals(read.get(job))
          && isLate(job, now)
          && now.isAfter(lastExplained.plus(EXPLAIN_EVERY))) {
        lastExplained = now;
        faults.warn("no data for " + job + ": " + absence.of(job, now));
      }
    }
  }

  private Map<Job, Progress> unfinishedAtEnd(List<Job> jobs) {
    Instant now = clock.instant();
    long seconds = Math.ceilDiv(TAIL_PERIODS * config.samplingPeriod().toMillis(), 1000);
    Iterator<Measurement> tails =
        quick
            .measure(jobs.stream().map(job -> job.between(job.end() - seconds, job.end())).toList())
            .iterator();
    Map<Job, Progress> unfinished = new HashMap<>();
    for (Job job : jobs) {
      Measurement tail = tails.next();
      // The end alone has no exact values, and those tell whether a missing GPU can still come.
      if (isLate(job, now)
          && !readLate.contains(job)
          && (!isLarge(job)
              || (tail instanceof Measurement.Measured end
                  && end.coverage().nodes() >= job.allocation().nodes()))) {
        continue;
      }
      // What the whole job showed says more than an empty end.
      Progress empty =
          known.getOrDefault(job, new Progress.Waiting("Prometheus has no data near its end"));
      waiting(tail, now).ifPresent(why -> unfinished.put(job, why.equals(NO_DATA) ? empty : why));
    }

    return unfinished;
  }

  private Map<Job, Progress> read(Pipeline pipeline, List<Job> jobs) {
    Instant now = clock.instant();
    Map<Job, Progress> progress = new HashMap<>();
    List<Measurement> accepted = new ArrayList<>();
    for (Measurement measurement : pipeline.measure(jobs)) {
      if (isLate(measurement.job(), now) && !(measurement instanceof Measurement.Failed)) {
        readLate.add(measurement.job());
      }
      waiting(measurement, now)
          .ifPresentOrElse(
              why -> progress.put(measurement.job(), why), () -> accepted.add(measurement));
    }
    Iterator<Js1> comments = pipeline.comments(accepted).iterator();
    accepted.forEach(
        measurement -> progress.put(measurement.job(), new Progress.Ready(comments.next())));
    return progress;
  }

  private Optional<Progress.Waiting> waiting(Measurement measurement, Instant askedAt) {
    return switch (measurement) {
      case Measurement.TooShort brief when brief.fault().isPresent() -> failed(brief.fault().get());
      case Measurement.TooShort brief ->
          brief.early()
              ? Optional.of(new Progress.Waiting("its node has not been scraped since its end"))
              : Optional.empty();

      case Measurement.NoData _ -> Optional.of(NO_DATA);
      case Measurement.Measured measured ->
          measured.settled(askedAt, config.settle())
              ? Optional.empty()
              : Optional.of(new Progress.Waiting("its data is incomplete: " + measured.extent()));
      case Measurement.Failed failed -> failed(failed.cause());
    };
  }

  private Optional<Progress.Waiting> failed(Failure cause) {
    faults.warn(Failure.reason(cause));
    return Optional.of(new Progress.Waiting(Failure.reason(cause)));
  }

  /** Whether late samples have had their time. */
  private boolean isLate(Job job, Instant now) {
    return !now.isBefore(Instant.ofEpochSecond(job.end()).plus(config.settle()));
  }

  /** Starts on the smallest. */
  private void startLarge(List<Job> jobs) {
    List<Job> batch = new ArrayList<>();
    long total = 0;
    for (Job job : jobs.stream().sorted(Comparator.comparingLong(this::size)).toList()) {
      total += size(job);
      if (batch.isEmpty() || total <= LARGE_BATCH) {
        batch.add(job);
      }
    }
    if (!batch.isEmpty()) {
      large = new FutureTask<>(() -> readLarge(batch));
      Thread.ofPlatform().daemon().start(large);
    }
  }

  private Map<Job, Progress> readLarge(List<Job> jobs) {
    try {
      return read(slow, jobs);
    } catch (RuntimeException | OutOfMemoryError e) {
      Progress failed = new Progress.Waiting("reading it failed: " + Failure.reason(e));
      return jobs.stream().distinct().collect(Collectors.toMap(job -> job, _ -> failed));
    }
  }

  private Map<Job, Progress> collectLarge() {
    FutureTask<Map<Job, Progress>> task = large;
    if (task == null || !task.isDone()) {
      return Map.of();
    }
    large = null;
    known.putAll(task.resultNow());
    return task.resultNow();
  }

  private boolean isLarge(Job job) {
    return size(job) > LARGE;
  }

  private long size(Job job) {
    return ((long) job.allocation().nodes() + job.allocation().gpus())
        * (job.span() * 1000 / config.samplingPeriod().toMillis());
  }
}
