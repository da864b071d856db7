package jobstats.core.prometheus;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.process.Background;
import jobstats.core.series.Exporter;
import jobstats.core.series.GpuMetric;
import jobstats.core.series.Quantity;
import jobstats.core.series.Selector;
import jobstats.core.series.Track;
import jobstats.core.series.Window;
import org.jspecify.annotations.Nullable;

/**
 * Fetches a batch of jobs in queries that keep to the sample budget. What the server refuses is
 * halved, by jobs and then by time. Once the server itself has failed, nothing more is asked.
 */
public final class Fetch {
  private static final int MAX_JOBS = 500;

  /** So many refusals without one answer between them mean that size is not the reason. */
  private static final int MAX_REFUSALS_IN_A_ROW = 60;

  private static final int SMALLEST_SLICE_PERIODS = 4;

  private record Reader(Set<Quantity> wanted, Consumer<Track> sink) {}

  private final Metrics prometheus;
  private final PrometheusConfig config;
  private final boolean together;
  private final Map<Job, List<Reader>> readers = new LinkedHashMap<>();
  private final List<Runnable> work = new ArrayList<>();
  private final Map<Job, Failure> failures = new ConcurrentHashMap<>();
  private final AtomicInteger refusals = new AtomicInteger();
  private volatile @Nullable Failure serverFault;

  public Fetch(Metrics prometheus) {
    this(prometheus, false);
  }

  private Fetch(Metrics prometheus, boolean together) {
    this.prometheus = prometheus;
    this.config = prometheus.config();
    this.together = together;
  }

  /**
   * For jobs that run at one time. However many they are, they share a query if their samples fit;
   * where their ids do not, it asks for the whole cluster.
   */
  public static Fetch together(Metrics prometheus) {
    return new Fetch(prometheus, true);
  }

  /**
   * Plans to give {@code sink} the job's tracks from every enabled exporter. Several sinks of one
   * job share its queries. They are called from several threads, with each exporter's tracks in
   * order of time.
   */
  public Fetch tracks(Job job, Set<Quantity> wanted, Consumer<Track> sink) {
    readers.computeIfAbsent(job, _ -> new ArrayList<>()).add(new Reader(wanted, sink));
    return this;
  }

  /** Plans to give {@code sink} the jobs' tracks of {@code prometheus.gpu_metrics}. */
  public Fetch gpuDetails(List<Job> jobs, BiConsumer<GpuMetric, Track> sink) {
    List<Job> withGpus = jobs.stream().filter(job -> job.allocation().usesGpu()).toList();
    for (Exporter exporter : config.exporters()) {
      if (exporter.watchesGpus() && !config.gpuMetrics().isEmpty()) {
        from(ExporterSource.ofDetails(prometheus, exporter, sink), withGpus);
      }
    }
    return this;
  }

  /** Plans to fetch the jobs from {@code source}. */
  public Fetch from(Source source, List<Job> jobs) {
    Map<String, List<Job>> byCluster =
        jobs.stream()
            .sorted(Comparator.comparingLong(Job::end))
            .collect(Collectors.groupingBy(Job::cluster));
    byCluster.values().forEach(ofCluster -> plan(source, ofCluster, together));
    return this;
  }

  /** Runs the planned queries, and returns the jobs that failed, each with its cause. */
  public Map<Job, Failure> run() {
    planTracks();
    if (work.size() <= 1) {
      work.forEach(Runnable::run);
    } else {
      // The pool's size also bounds how many answers are in memory.
      try (ExecutorService pool =
          Executors.newFixedThreadPool(
              config.maxConcurrent(), Thread.ofPlatform().daemon().factory())) {
        try {
          work.stream().<Future<?>>map(pool::submit).toList().forEach(Background::result);
        } finally {
          // After an interrupt, this frees the slots of the queries under way for other callers.
          pool.shutdownNow();
        }
      }
    }
    work.clear();
    readers.clear();
    return failures;
  }

  /** Like {@link #run}, for a caller that has no use for a part. */
  public void runWhole() {
    if (!run().isEmpty()) {
      throw failures.values().iterator().next();
    }
  }

  private void planTracks() {
    Map<Set<Quantity>, List<Job>> byWanted = new LinkedHashMap<>();
    readers.forEach(
        (job, own) -> {
          Set<Quantity> wanted = EnumSet.noneOf(Quantity.class);
          own.forEach(reader -> wanted.addAll(reader.wanted()));
          wanted.removeIf(quantity -> quantity.ofGpu() && !job.allocation().usesGpu());
          byWanted.computeIfAbsent(wanted, _ -> new ArrayList<>()).add(job);
        });
    for (Exporter exporter : config.exporters()) {
      Map<Set<Quantity>, List<Job>> queries = new LinkedHashMap<>();
      byWanted.forEach(
          (wanted, jobs) -> {
            Set<Quantity> offered = EnumSet.copyOf(exporter.metrics().keySet());
            offered.retainAll(wanted);
            if (!offered.isEmpty()) {
              queries.computeIfAbsent(offered, _ -> new ArrayList<>()).addAll(jobs);
            }
          });
      queries.forEach(
          (wanted, jobs) ->
              from(ExporterSource.of(prometheus, exporter, wanted, this::deliver), jobs));
    }
  }

  private void deliver(Track track) {
    for (Reader reader : readers.getOrDefault(track.job(), List.of())) {
      if (reader.wanted().contains(track.quantity())) {
        reader.sink().accept(track);
      }
    }
  }

  private void plan(Source source, List<Job> jobs, boolean anyNumber) {
    try {
      long samples = source.samples(jobs);
      if (jobs.size() == 1
          || (samples <= config.sampleBudget()
              && (anyNumber
                  || (jobs.size() <= MAX_JOBS
                      && source.queryLength(jobs) <= Selector.MAX_LENGTH)))) {
        List<Window> slices =
            Window.around(jobs).slices(Math.ceilDiv(samples, config.sampleBudget()));
        work.add(() -> slices.forEach(slice -> fetch(source, jobs, slice)));
        return;
      }
    } catch (Failure e) {
      if (jobs.size() == 1) {
        failures.put(jobs.getFirst(), e);
        return;
      }
    }
    halves(jobs).forEach(half -> plan(source, half, false));
  }

  private void fetch(Source source, List<Job> jobs, Window window) {
    Failure known = serverFault;
    if (known != null) {
      fail(jobs, known);
      return;
    }
    if (failures.keySet().containsAll(jobs)) {
      return;
    }
    try {
      source.fetch(jobs, window);
      refusals.set(0);
    } catch (QueryFailure e) {
      if (e.remedy() == QueryFailure.Remedy.SMALLER_QUERY
          && refusals.incrementAndGet() < MAX_REFUSALS_IN_A_ROW) {
        fetchInHalves(source, jobs, window, e);
      } else {
        serverFault = e;
        fail(jobs, e);
      }
    } catch (Failure e) {
      fail(jobs, e);
    }
  }

  private void fetchInHalves(Source source, List<Job> jobs, Window window, Failure refusal) {
    if (jobs.size() > 1) {
      halves(jobs).forEach(half -> fetch(source, half, window.overlap(Window.around(half))));
    } else if (window.millis() > SMALLEST_SLICE_PERIODS * config.samplingPeriod().toMillis()) {
      window.slices(2).forEach(half -> fetch(source, jobs, half));
    } else {
      fail(jobs, refusal);
    }
  }

  private void fail(List<Job> jobs, Failure cause) {
    jobs.forEach(job -> failures.putIfAbsent(job, cause));
  }

  private static List<List<Job>> halves(List<Job> jobs) {
    return List.of(jobs.subList(0, jobs.size() / 2), jobs.subList(jobs.size() / 2, jobs.size()));
  }
}
