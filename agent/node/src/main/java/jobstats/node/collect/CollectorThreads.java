package jobstats.node.collect;

import java.time.Duration;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.LongConsumer;
import jobstats.core.config.Version;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.series.NodeMetric;

/** Gives each collector a thread, so that one that fails or hangs costs only its own series. */
public final class CollectorThreads implements AutoCloseable {
  /** Always 1, with {@link #VERSION_LABEL}. The first releases did not serve it. */
  public static final String BUILD_INFO = "jobstats_node_build_info";

  public static final String VERSION_LABEL = "version";

  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private final Map<String, Lane> lanes = new LinkedHashMap<>();

  /** The one that runs, which after an upgrade is not the one on disk. */
  private final Labels version = Labels.NONE.with(VERSION_LABEL, Version.current());

  private final InstantSource clock;
  private final Log log;

  private final class Lane {
    private final String name;
    private final ScheduledThreadPoolExecutor thread;
    private final Collector collector;
    private final boolean hasSeries;
    private volatile long sampledAt = System.nanoTime();
    private volatile String fault = "";

    Lane(String name, boolean hasSeries, Function<Executor, Collector> maker) {
      this.name = name;
      this.hasSeries = hasSeries;
      thread =
          new ScheduledThreadPoolExecutor(1, Thread.ofPlatform().name(name).daemon().factory());
      thread.setRemoveOnCancelPolicy(true);
      collector = maker.apply(thread);
    }

    void sample() {
      try {
        collector.sample(clock.millis());
        fault = "";
      } catch (RuntimeException e) {
        tell(e);
      }
      sampledAt = System.nanoTime();
    }

    Future<Optional<Exposition>> ask(Exposition own) {
      // One that has long been stuck is not waited for again.
      if (System.nanoTime() - sampledAt > 3 * PATIENCE.toNanos()) {
        return CompletableFuture.completedFuture(Optional.empty());
      }
      if (!hasSeries) {
        return CompletableFuture.completedFuture(Optional.of(own).filter(_ -> fault.isEmpty()));
      }
      return thread.submit(
          () -> {
            try {
              collector.write(own, clock.millis());
              return Optional.of(own).filter(_ -> fault.isEmpty());
            } catch (RuntimeException e) {
              tell(e);
              return Optional.empty();
            }
          });
    }

    /** The reason stays in the log, as it can name a job's files. */
    String failure() {
      return "The collector %s %s, so its series are missing. See journalctl -u jobstats-node."
          .formatted(name, fault.isEmpty() ? "does not answer" : "has failed");
    }

    private void tell(RuntimeException e) {
      if (!fault.equals(Failure.reason(e))) {
        fault = Failure.reason(e);
        log.warn("the collector " + name + " failed: " + fault);
      }
    }
  }

  public CollectorThreads(InstantSource clock, Log log) {
    this.clock = clock;
    this.log = log;
  }

  /** Starts what {@code maker} makes, given the thread that it will run on. */
  public void start(String name, Function<Executor, Collector> maker) {
    start(new Lane(name, true, maker));
  }

  /**
   * Calls {@code sampler} with the time about once a second, and whenever the result is run. It
   * works for another collector, so a scrape does not wait for it.
   */
  public Runnable startSampler(String name, LongConsumer sampler) {
    Lane lane =
        new Lane(
            name,
            false,
            _ ->
                new Collector() {
                  @Override
                  public void sample(long nowMillis) {
                    sampler.accept(nowMillis);
                  }

                  @Override
                  public void write(Exposition out, long nowMillis) {}
                });
    start(lane);
    return () -> lane.thread.execute(lane::sample);
  }

  private void start(Lane lane) {
    lanes.put(lane.name, lane);
    Future<?> _ = lane.thread.scheduleWithFixedDelay(lane::sample, 0, 1, TimeUnit.SECONDS);
  }

  /** Adds the series of every collector that answers in time. */
  public void scrape(Exposition out) throws InterruptedException {
    long now = clock.millis();
    long end = System.nanoTime() + PATIENCE.toNanos();
    Map<String, Future<Optional<Exposition>>> answers = new LinkedHashMap<>();
    lanes.forEach((name, lane) -> answers.put(name, lane.ask(out.blank())));
    for (Map.Entry<String, Future<Optional<Exposition>>> answer : answers.entrySet()) {
      Optional<Exposition> own;
      try {
        own = answer.getValue().get(end - System.nanoTime(), TimeUnit.NANOSECONDS);
      } catch (ExecutionException | TimeoutException _) {
        answer.getValue().cancel(false);
        own = Optional.empty();
      }
      own.ifPresent(out::addAll);
      if (own.isEmpty()) {
        out.add(
            NodeProblem.COLLECTOR_FAILED,
            Objects.requireNonNull(lanes.get(answer.getKey())).failure());
      }
      if (out.wants(Exposition.Part.HEALTH)) {
        out.add(
            "jobstats_node_collector_up",
            Labels.NONE.with("collector", answer.getKey()),
            own.filter(series -> !series.showsCollectorDown()).isPresent() ? 1 : 0);
      }
    }
    if (out.wants(Exposition.Part.OWN) && !out.wants(Exposition.Part.PROGRAMS)) {
      out.add(
          NodeProblem.PROGRAMS_WITHHELD,
          "Summaries name no programs, as this reader is not known to be Prometheus. Add every"
              + " Prometheus host to --allow, or its account on this node to --allow-user.");
    }
    if (out.wants(Exposition.Part.HEALTH)) {
      out.addProblemSeries();
    }
    if (out.wants(Exposition.Part.OWN)) {
      out.add(NodeMetric.NODE_TIME, Labels.NONE, now / 1000.0);
      out.add(BUILD_INFO, version, 1);
    }
  }

  @Override
  public void close() {
    lanes.values().forEach(lane -> lane.thread.shutdownNow());
  }
}
