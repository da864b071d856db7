package jobstats.core.pipeline;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.job.Job;
import jobstats.core.js1.Js1;
import jobstats.core.js1.Js1Fitter;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.core.process.Deadline;
import jobstats.core.prometheus.Fetch;
import jobstats.core.prometheus.Metrics;
import jobstats.core.series.Quantity;
import jobstats.core.summary.Measurement;
import jobstats.core.summary.Summary;
import jobstats.core.summary.Tally;
import org.jspecify.annotations.Nullable;

/** Measures jobs, and turns the measurements that a caller accepts into comments. */
public final class Pipeline {
  private static final Duration LEAST_PATIENCE = Duration.ofSeconds(5);

  /** A supplement gets one more second for this many sampling periods of a node. */
  private static final long PERIODS_PER_SECOND = 2000;

  private final Metrics prometheus;
  private final Optional<Supplement> supplement;
  private final Log log;
  private final Duration leastPatience;

  public Pipeline(Metrics prometheus) {
    this(prometheus, Optional.empty(), Log.SILENT);
  }

  public Pipeline(Metrics prometheus, Optional<Supplement> supplement, Log log) {
    this(prometheus, supplement, log, LEAST_PATIENCE);
  }

  private Pipeline(
      Metrics prometheus, Optional<Supplement> supplement, Log log, Duration leastPatience) {
    this.leastPatience = leastPatience;
    this.prometheus = prometheus;
    this.supplement = supplement;
    this.log = log;
  }

  /**
   * This pipeline for a caller that nobody waits for, which gives a busy server its full timeout.
   */
  public Pipeline patient() {
    return new Pipeline(
        prometheus, supplement, log, leastPatience.plus(prometheus.config().timeout()));
  }

  /** One measurement for each job, in the same order. A fault of one job leaves the others be. */
  public List<Measurement> measure(List<Job> jobs) {
    return measure(jobs, new Fetch(prometheus));
  }

  /** The same through {@code fetch}, whose other readers share the queries. */
  public List<Measurement> measure(List<Job> jobs, Fetch fetch) {
    PrometheusConfig config = prometheus.config();
    Map<Job, Tally> tallies = new HashMap<>();
    List<Job> sampled = new ArrayList<>();
    for (Job job : jobs) {
      if (!tallies.containsKey(job)) {
        Tally tally = new Tally(job, config.samplingPeriod(), config.exporters());
        tallies.put(job, tally);
        if (!tally.isShort()) {
          fetch.tracks(job, Quantity.SUMMARISED, tally::add);
          sampled.add(job);
        }
      }
    }
    fetch.gpuDetails(
        sampled,
        (metric, track) ->
            Objects.requireNonNull(tallies.get(track.job())).details().add(metric, track));
    ExactSource exact = new ExactSource(prometheus, tallies);
    if (config.readsExactValues()) {
      fetch.from(exact, List.copyOf(tallies.keySet()));
    }
    Map<Job, Failure> failures = fetch.run();
    Map<Job, Measurement> results = new HashMap<>();
    tallies.forEach((job, tally) -> results.put(job, measurement(job, tally, failures.get(job))));
    if (config.readsExactValues()) {
      confirmShort(results, tallies, exact);
    }
    addVideo(results, tallies);
    return jobs.stream().map(job -> Objects.requireNonNull(results.get(job))).toList();
  }

  /**
   * Most exporters leave video out of a GPU's load. A GPU can have dozens of video series, so they
   * are read only for the jobs in which one has a low load or seems to have stopped.
   */
  private void addVideo(Map<Job, Measurement> results, Map<Job, Tally> tallies) {
    Map<Job, Tally> doubtful = new HashMap<>();
    Fetch fetch = new Fetch(prometheus);
    tallies.forEach(
        (job, tally) -> {
          boolean low = results.get(job) instanceof Measurement.Measured && tally.mayLackVideo();
          if (low || hasGpuStop(results.get(job))) {
            doubtful.put(job, tally);
            fetch.tracks(
                job,
                low
                    ? Set.of(Quantity.GPU_LOAD, Quantity.GPU_VIDEO_LOAD)
                    : Set.of(Quantity.GPU_VIDEO_LOAD),
                tally::addVideo);
          }
        });
    Map<Job, Failure> failures = fetch.run();
    doubtful.forEach((job, tally) -> results.put(job, measurement(job, tally, failures.get(job))));
  }

  private static boolean hasGpuStop(@Nullable Measurement measurement) {
    if (!(measurement instanceof Measurement.Measured measured)) {
      return false;
    }
    Summary summary = measured.summary();
    return summary.idle().gpu().isPresent()
        || summary.idle().gpuTail().isPresent()
        || summary.nodes().values().stream()
            .flatMap(node -> node.gpus().values().stream())
            .anyMatch(gpu -> gpu.stoppedAfter().isPresent());
  }

  /** An ended job is short for good only once its nodes were scraped after its end. */
  private void confirmShort(
      Map<Job, Measurement> results, Map<Job, Tally> tallies, ExactSource exact) {
    List<Job> brief =
        results.keySet().stream()
            .filter(
                job ->
                    !job.running() && new Measurement.TooShort(job, false).equals(results.get(job)))
            .toList();
    Map<Job, Boolean> scraped;
    try {
      scraped = new LastScrapes(prometheus).scrapedSinceEnd(brief);
    } catch (Failure e) {
      brief.forEach(job -> results.put(job, new Measurement.TooShort(job, true, Optional.of(e))));
      return;
    }
    // The scrape may have come between the two questions, so the values are asked for once more.
    List<Job> again = brief.stream().filter(job -> scraped.getOrDefault(job, false)).toList();
    Map<Job, Failure> failures = new Fetch(prometheus).from(exact, again).run();
    scraped.forEach(
        (job, since) ->
            results.put(
                job,
                since
                    ? measurement(job, Objects.requireNonNull(tallies.get(job)), failures.get(job))
                    : new Measurement.TooShort(job, true)));
  }

  /** The comment for each measurement, none of which has failed, in the same order. */
  public List<Js1> comments(List<Measurement> accepted) {
    Map<Job, Json> extras =
        extras(
            accepted.stream()
                .filter(Measurement.Measured.class::isInstance)
                .map(Measurement::job)
                .toList());
    return accepted.stream().map(one -> comment(one, extras.get(one.job()))).toList();
  }

  /**
   * The stored summaries with the supplement's key added or renewed, and all else as it was. Left
   * out are markers, corrupt summaries, and those that get no value or have no room for it.
   */
  public Map<Job, Js1> supplemented(Map<Job, Js1> stored) {
    Map<Job, Js1> renewed = new HashMap<>();
    extras(
            stored.entrySet().stream()
                .filter(entry -> !entry.getValue().isMarker())
                .map(Map.Entry::getKey)
                .toList())
        .forEach(
            (job, extra) -> {
              try {
                with(Objects.requireNonNull(stored.get(job)).document(), extra)
                    .ifPresent(comment -> renewed.put(job, comment));
              } catch (Failure e) {
                log.warn(job + ": " + Failure.reason(e));
              }
            });
    return renewed;
  }

  private Optional<Js1> with(Json.Obj document, Json extra) {
    return Optional.of(Js1.of(document.with(supplement.orElseThrow().key(), extra)))
        .filter(Js1::fitsColumn);
  }

  private Map<Job, Json> extras(List<Job> jobs) {
    if (supplement.isEmpty() || jobs.isEmpty()) {
      return Map.of();
    }
    long periods =
        jobs.stream().mapToLong(job -> job.span() * job.allocation().nodes()).sum()
            * 1000
            / prometheus.config().samplingPeriod().toMillis();
    Duration patience = leastPatience.plusSeconds(periods / PERIODS_PER_SECOND);
    try {
      return Deadline.after(patience).await(() -> supplement.get().values(jobs));
    } catch (Failure e) {
      log.warn(
          "going on without "
              + supplement.get().key()
              + " for "
              + (jobs.size() == 1 ? jobs.getFirst() : jobs.size() + " jobs")
              + ": "
              + Failure.reason(e));
      return Map.of();
    }
  }

  private Js1 comment(Measurement measurement, @Nullable Json extra) {
    return switch (measurement) {
      case Measurement.TooShort _ -> Js1.SHORT;
      case Measurement.NoData _ -> Js1.NONE;
      case Measurement.Measured measured -> {
        Json.Obj document = SummaryJson.write(measured.summary());
        yield Optional.ofNullable(extra)
            .map(value -> Js1Fitter.fitted(document.with(supplement.orElseThrow().key(), value)))
            .filter(Js1::fitsColumn)
            .orElseGet(() -> Js1Fitter.fitted(document));
      }
      case Measurement.Failed failed -> throw failed.cause();
    };
  }

  /** A short job reads as such if the server fails, but that is not to be stored. */
  private static Measurement measurement(Job job, Tally tally, @Nullable Failure failure) {
    if (failure != null) {
      return tally.isShort()
          ? new Measurement.TooShort(job, true, Optional.of(failure))
          : new Measurement.Failed(job, failure);
    }
    try {
      return tally.result();
    } catch (Failure e) {
      return new Measurement.Failed(job, e);
    }
  }
}
