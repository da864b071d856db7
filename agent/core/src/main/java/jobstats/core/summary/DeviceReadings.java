package jobstats.core.summary;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import jobstats.core.job.Job;
import jobstats.core.series.NodeMetric;
import jobstats.core.series.Quantity;
import jobstats.core.series.Track;

/**
 * The quantities of one node or one GPU: from the scraped samples, and where that knows better,
 * from jobstats-node.
 */
final class DeviceReadings {
  private final Job job;
  private final long periodMillis;
  private final Map<Quantity, Reduction> reductions = new EnumMap<>(Quantity.class);
  private List<Reduction> videoLoads = List.of();
  private double videoBeyondLoad;
  private ExactUse exact = ExactUse.NONE;
  private Optional<DetailTally.Origin> origin = Optional.empty();

  DeviceReadings(Job job, long periodMillis) {
    this.job = job;
    this.periodMillis = periodMillis;
  }

  void add(Track track) {
    origin = origin.or(() -> Optional.of(DetailTally.Origin.of(track)));
    reductions
        .computeIfAbsent(track.quantity(), _ -> new Reduction(track, periodMillis))
        .add(track.samples());
  }

  /** {@code beyondLoad} is what video adds to the sum of the load's samples. */
  void setVideo(List<Reduction> loads, double beyondLoad) {
    videoLoads = loads;
    videoBeyondLoad = beyondLoad;
  }

  void refine(ExactUse use) {
    exact = use;
  }

  ExactUse exact() {
    return exact;
  }

  OptionalDouble value(Quantity quantity) {
    Reduction reduction = reductions.get(quantity);
    OptionalDouble sampled =
        reduction == null
            ? OptionalDouble.empty()
            : OptionalDouble.of(
                quantity == Quantity.GPU_LOAD
                    ? reduction.meanWith(videoBeyondLoad)
                    : reduction.value());
    if (exact.values().isEmpty()) {
      return sampled;
    }
    return switch (quantity) {
      case CPU_SECONDS ->
          withoutSlurms(
              exact.ended() || exact.severalCgroups()
                  ? larger(sampled, exact.get(NodeMetric.CPU_SECONDS))
                  : sampled);
      case MEMORY_USED, GPU_MEMORY_USED -> larger(sampled, exact.get(NodeMetric.MEMORY_PEAK));
      case CPUS -> sampled.isPresent() ? sampled : exact.get(NodeMetric.CPUS);
      case MEMORY_LIMIT, GPU_MEMORY_TOTAL ->
          sampled.isPresent() ? sampled : exact.get(NodeMetric.MEMORY_LIMIT);
      case GPU_LOAD -> mean(sampled, NodeMetric.GPU_BUSY);
      case GPU_SM_ACTIVITY -> mean(sampled, NodeMetric.GPU_SM);
      case GPU_TENSOR_ACTIVITY -> mean(sampled, NodeMetric.GPU_TENSOR);
      case GPU_VIDEO_LOAD, GPU_POWER, GPU_DETAIL -> sampled;
    };
  }

  /** The seconds of the run in which the CPU time was counted. */
  double countedSeconds() {
    Reduction counter = reductions.get(Quantity.CPU_SECONDS);
    return counter == null || (exact.ended() && exact.get(NodeMetric.CPU_SECONDS).isPresent())
        ? (double) job.runSeconds()
        : counter.countedSeconds();
  }

  /** In milliseconds since 1970. */
  double lastTime() {
    return exact.ended() ? (double) job.end() * 1000 : least(Reduction::lastTime);
  }

  /** The share of the run time that was seen. */
  double seen() {
    // A restart of the exporter is forgiven like a scrape that failed.
    if (exact.ended() && wasWatched(exact.restartSeconds())) {
      return 1;
    }
    double sampled = least(Reduction::seen);
    // Samples are forgiven a short gap, but not where the GPU is known to have had no owner.
    if (exact.ended() && reductions.containsKey(Quantity.GPU_LOAD)) {
      long scrapes = Math.max(1, job.runSeconds() * 1000 / periodMillis);
      sampled = Math.min(sampled, samples() / (double) scrapes);
    }
    return Math.max(sampled, Math.min(1, exact.watched() / (double) Math.max(1, job.span())));
  }

  /** As {@link Reduction#lastAbove}, with a GPU's video; empty if the quantity was not measured. */
  OptionalLong lastAbove(Quantity work, int level) {
    Reduction reduction = reductions.get(work);
    return reduction == null
        ? OptionalLong.empty()
        : Stream.concat(Stream.of(reduction), videoLoads.stream())
            .mapToLong(one -> one.lastAbove(level))
            .max();
  }

  Optional<Reduction> load() {
    return Optional.ofNullable(reductions.get(Quantity.GPU_LOAD));
  }

  /** Which exporter's samples these are, and what it calls the device; empty if there are none. */
  Optional<DetailTally.Origin> origin() {
    return origin;
  }

  double samples() {
    return least(Reduction::count);
  }

  /** A job's cgroup also counts the CPU time of Slurm's own processes. */
  private OptionalDouble withoutSlurms(OptionalDouble cpuSeconds) {
    double slurms = exact.get(NodeMetric.SLURM_CPU_SECONDS).orElse(0);
    return cpuSeconds.stream().map(seconds -> Math.max(0, seconds - slurms)).findAny();
  }

  private OptionalDouble mean(OptionalDouble sampled, NodeMetric seconds) {
    OptionalDouble own = exact.percent(seconds, job);
    return own.isPresent() && (sampled.isEmpty() || wasWatched()) ? own : sampled;
  }

  /** Nearly all of the time, but for the seconds that it takes to find a job. */
  boolean wasWatched() {
    return wasWatched(0);
  }

  private boolean wasWatched(double forgivenSeconds) {
    return exact.lost() - forgivenSeconds <= (1 - Seen.ENOUGH) * (double) job.span()
        && exact.watched() + forgivenSeconds
            >= Seen.ENOUGH * (double) job.span() - Math.clamp(job.span() * 0.8, 3, 15);
  }

  /** The least of a figure over the required quantities; 0 if there are none. */
  private double least(ToDoubleFunction<Reduction> figure) {
    double least = Double.MAX_VALUE;
    for (Map.Entry<Quantity, Reduction> entry : reductions.entrySet()) {
      if (!entry.getKey().isOptional()) {
        least = Math.min(least, figure.applyAsDouble(entry.getValue()));
      }
    }
    return least == Double.MAX_VALUE ? 0 : least;
  }

  private static OptionalDouble larger(OptionalDouble one, OptionalDouble other) {
    return one.orElse(-1) >= other.orElse(-1) ? one : other;
  }
}
