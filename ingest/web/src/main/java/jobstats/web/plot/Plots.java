package jobstats.web.plot;

import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jobstats.core.config.Durations;
import jobstats.core.fault.Failure;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;
import jobstats.core.process.Background;
import jobstats.core.prometheus.Metrics;
import jobstats.energy.job.Device;
import jobstats.energy.job.PowerMeter;
import jobstats.energy.job.PowerProfile;
import jobstats.energy.job.Trace;
import jobstats.insight.timeline.Resource;
import jobstats.insight.timeline.Timeline;
import jobstats.insight.timeline.TrafficTimeline;
import jobstats.web.fault.Outage;
import jobstats.web.state.ConcurrencyLimit;

/**
 * Makes a job's plots: from raw samples where they are few, else from an {@link AggregatedPlot}.
 */
public final class Plots {
  private static final String POWER = "power";
  private static final String POWER_TITLE = "Measured power";
  private static final int LEAST_PERIODS = 4;
  private static final int POINTS = 600;
  private static final long MOST_RAW_SAMPLES = 100_000;

  /** Over all devices of one plot. A wider job gets fewer stretches. */
  private static final int MOST_POINTS = 150_000;

  private record Key(Job part, Resource kind) {}

  private record TrafficKey(Job part, Optional<String> node) {}

  private final Metrics prometheus;
  private final PowerMeter meter;
  private final ConcurrencyLimit limit = new ConcurrencyLimit(4);
  private final AsyncCache<Key, Devices> recent =
      Caffeine.newBuilder()
          .executor(Thread::startVirtualThread)
          .maximumWeight(8_000_000)
          .weigher((Key _, Devices devices) -> 100 + devices.points())
          .expireAfterWrite(Duration.ofMinutes(1))
          .buildAsync();

  private final AsyncCache<TrafficKey, TrafficTimeline> recentTraffic =
      Caffeine.newBuilder()
          .executor(Thread::startVirtualThread)
          .maximumSize(100)
          .expireAfterWrite(Duration.ofMinutes(1))
          .buildAsync();

  public Plots(Metrics prometheus, PowerMeter meter) {
    this.prometheus = prometheus;
    this.meter = meter;
  }

  /** False at a site without Prometheus. */
  public boolean exist() {
    return !prometheus.config().isOff();
  }

  /** The plots that the job may have. */
  public static List<String> keys(Job job) {
    return Stream.concat(
            Stream.of(Resource.values())
                .filter(kind -> !kind.use().ofGpu() || job.allocation().usesGpu())
                .map(Resource::key),
            Stream.concat(Stream.of(POWER), Stream.of(TrafficPlot.values()).map(TrafficPlot::key)))
        .toList();
  }

  /**
   * Those that have data between two times, in seconds since 1970. The wait behind other plots
   * counts towards the server's timeout, so that a server that hangs is reported in time.
   */
  public List<Plot> plots(Job job, List<String> keys, long from, long to, Optional<String> node) {
    // A rate needs two samples, and a line two points.
    long margin =
        Math.max(
            0,
            LEAST_PERIODS * prometheus.config().samplingPeriod().toSeconds()
                - (Math.min(to, job.end()) - Math.max(from, job.start())));
    long wider = from <= job.end() && to >= job.start() ? margin : 0;
    Supplier<List<Plot>> work =
        () ->
            keys.stream()
                .flatMap(
                    key ->
                        plot(job, key, from - wider, Math.min(to, job.end()) + wider, node)
                            .stream())
                .filter(Plot::hasValues)
                .toList();
    Duration patience = prometheus.config().timeout().plusSeconds(1);
    Background<List<Plot>> task = Background.start(work);
    if (!task.endsWithin(patience)) {
      task.cancel();
      throw new Outage("Prometheus has given no answer within " + Durations.format(patience) + ".");
    }
    return task.get();
  }

  /** Those of {@code keys} that {@link #plots} has not found for the same arguments. */
  public List<EmptyPlot> empty(
      Job job, List<String> keys, long from, long to, Optional<String> node, List<Plot> found) {
    Job part = job.between(from, to);
    return keys.stream()
        .filter(key -> found.stream().noneMatch(plot -> plot.key().equals(key)))
        .map(key -> new EmptyPlot(key, title(key), whyEmpty(part, key, node)))
        .toList();
  }

  private String whyEmpty(Job part, String key, Optional<String> node) {
    if (key.equals(POWER) && !isPowerSmall(part)) {
      return "So long a time has too many samples to read. Zoom in to see it.";
    }
    if (node.isPresent() && !part.shortNodes().contains(HostList.shortName(node.get()))) {
      return "The job did not have " + node.get() + ".";
    }
    return "Prometheus has no samples of " + node.orElse("the job") + " in this time.";
  }

  private static String title(String key) {
    return key.equals(POWER)
        ? POWER_TITLE
        : TrafficPlot.named(key).map(plot -> plot.title).orElseGet(() -> resource(key).title);
  }

  private static Resource resource(String key) {
    return Resource.valueOf(key.toUpperCase(Locale.ROOT));
  }

  private Optional<Plot> plot(Job job, String key, long from, long to, Optional<String> node) {
    Job part = job.between(from, to);
    if (part.span() == 0) {
      return Optional.empty();
    }
    if (key.equals(POWER)) {
      return isPowerSmall(part) ? limit.take(() -> power(part, node)) : Optional.empty();
    }
    try {
      Optional<TrafficPlot> traffic = TrafficPlot.named(key);
      if (traffic.isPresent()) {
        return traffic
            .get()
            .of(
                part,
                recentTraffic
                    .get(
                        new TrafficKey(part, node),
                        _ ->
                            limit.take(() -> TrafficTimeline.fetch(prometheus, part, POINTS, node)))
                    .join());
      }
      return recent
          .get(new Key(part, resource(key)), wanted -> limit.take(() -> fetch(part, wanted.kind())))
          .join()
          .plot(node);
    } catch (CompletionException e) {
      throw e.getCause() instanceof Failure failure ? failure : e;
    }
  }

  private Devices fetch(Job part, Resource kind) {
    int devices =
        Math.max(part.allocation().nodes(), kind.use().ofGpu() ? part.allocation().gpus() : 0);
    int points = Math.clamp(MOST_POINTS / devices, 20, POINTS);
    if (!isSmall(part, devices) && AggregatedPlot.suits(prometheus.config(), kind)) {
      Devices overview = new AggregatedPlot(prometheus, part, kind, points).fetch();
      // Only raw samples show which of a slice's loads is stuck.
      if (overview.all().stream().noneMatch(one -> one.place().isPart())) {
        return overview;
      }
    }
    return Devices.of(kind, part, Timeline.fetch(prometheus, part, points, kind));
  }

  private boolean isPowerSmall(Job part) {
    return isSmall(part, 4L * part.allocation().nodes() + part.allocation().gpus());
  }

  private boolean isSmall(Job part, long series) {
    return series * (part.span() * 1000 / prometheus.config().samplingPeriod().toMillis())
        <= MOST_RAW_SAMPLES;
  }

  /** The job's power by kind of device. Empty with GPUs only, which have their own plot. */
  private Optional<Plot> power(Job part, Optional<String> node) {
    PowerProfile profile = meter.profile(part, POINTS);
    Map<Device.Kind, List<Trace>> kinds = new EnumMap<>(Device.Kind.class);
    for (Map.Entry<Device, Trace> entry : profile.traces().entrySet()) {
      if (node.map(name -> HostList.sameHost(name, entry.getKey().node())).orElse(true)) {
        kinds.computeIfAbsent(entry.getKey().kind(), _ -> new ArrayList<>()).add(entry.getValue());
      }
    }
    if (Set.of(Device.Kind.GPU).containsAll(kinds.keySet())) {
      return Optional.empty();
    }
    List<Plot.Line> lines = new ArrayList<>();
    kinds.forEach((kind, traces) -> lines.add(line(kind, traces, profile.steps())));
    return Optional.of(
        new Plot(
            POWER,
            POWER_TITLE,
            "W",
            (double) part.start(),
            profile.stepSeconds(),
            OptionalDouble.empty(),
            lines));
  }

  private static Plot.Line line(Device.Kind kind, List<Trace> traces, int steps) {
    String name =
        switch (kind) {
          case PACKAGE -> "processors";
          case DRAM -> "memory";
          case GPU -> "GPUs";
        };
    IntToDoubleFunction sum =
        i -> traces.stream().mapToDouble(trace -> trace.watts(i).orElse(Double.NaN)).sum();
    return new Plot.Line(name, "mean", new Points(steps, sum));
  }
}
