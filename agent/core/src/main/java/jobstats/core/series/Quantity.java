package jobstats.core.series;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** What an exporter can measure, in cores, seconds, bytes, percent and watts. */
public enum Quantity {
  CPUS(Scope.NODE, Reducer.PEAK, Need.OPTIONAL, 16_384),
  /** Under 2^63 nanoseconds, which a wrapped counter shows. */
  CPU_SECONDS(Scope.NODE, Reducer.INCREASE, Need.REQUIRED, 9e9),
  /** A cgroup without a limit exports -1, or a number just under 2^63. */
  MEMORY_LIMIT(Scope.NODE, Reducer.PEAK, Need.OPTIONAL, 0x1p47),
  MEMORY_USED(Scope.NODE, Reducer.PEAK, Need.REQUIRED, 0x1p47),
  GPU_LOAD(Scope.GPU, Reducer.MEAN, Need.REQUIRED, 100.5),
  /** DCGM's least marker is nearly 2^31 MiB. */
  GPU_MEMORY_USED(Scope.GPU, Reducer.PEAK, Need.REQUIRED, 0x1p42),
  GPU_MEMORY_TOTAL(Scope.GPU, Reducer.PEAK, Need.OPTIONAL, 0x1p42),
  GPU_SM_ACTIVITY(Scope.GPU, Reducer.MEAN, Need.OPTIONAL, 100.5),
  GPU_TENSOR_ACTIVITY(Scope.GPU, Reducer.MEAN, Need.OPTIONAL, 100.5),
  /** That of its busiest video encoder or decoder, which the load leaves out. */
  GPU_VIDEO_LOAD(Scope.GPU, Reducer.MEAN, Need.OPTIONAL, 100.5),
  /** AMD's marker is 65,535. */
  GPU_POWER(Scope.GPU, Reducer.MEAN, Need.OPTIONAL, 1e4),
  /** A {@link GpuMetric}, in the unit of its series. DCGM's marker among fractions is 2^47. */
  GPU_DETAIL(Scope.GPU, Reducer.MEAN, Need.OPTIONAL, 1e14);

  /** What has one series of a quantity. */
  private enum Scope {
    NODE,
    GPU
  }

  /** How its samples become one figure. */
  public enum Reducer {
    PEAK,
    MEAN,
    INCREASE
  }

  /** Whether a hole in its series is a hole in the job's data. */
  private enum Need {
    REQUIRED,
    OPTIONAL
  }

  /** What a summary is made of. */
  public static final Set<Quantity> SUMMARISED =
      Collections.unmodifiableSet(
          EnumSet.complementOf(EnumSet.of(GPU_VIDEO_LOAD, GPU_POWER, GPU_DETAIL)));

  /** What an exporter's description can name metrics for. */
  public static final Set<Quantity> DESCRIBED =
      Collections.unmodifiableSet(EnumSet.complementOf(EnumSet.of(GPU_DETAIL)));

  private final Scope scope;
  private final Reducer reducer;
  private final Need need;
  private final double most;

  Quantity(Scope scope, Reducer reducer, Need need, double most) {
    this.scope = scope;
    this.reducer = reducer;
    this.need = need;
    this.most = most;
  }

  public boolean ofGpu() {
    return scope == Scope.GPU;
  }

  public Reducer reducer() {
    return reducer;
  }

  public boolean isOptional() {
    return need == Need.OPTIONAL;
  }

  /** Above this, or below 0, a sample is impossible: a marker for "no value", or a fault. */
  public double most() {
    return most;
  }

  /** Its key in the configuration. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
