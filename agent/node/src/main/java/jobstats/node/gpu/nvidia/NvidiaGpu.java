package jobstats.node.gpu.nvidia;

import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jobstats.node.collect.Exposition;
import jobstats.node.collect.Labels;
import jobstats.node.gpu.DeviceNames;
import jobstats.node.gpu.Gpu;
import jobstats.node.gpu.GpuReading;
import jobstats.node.gpu.Holder;

/** A card or a MIG slice, under the names of Princeton's exporter. */
final class NvidiaGpu implements Gpu {
  private static final List<String> CLOCKS = List.of("graphics", "sm", "mem", "video");

  private static final List<String> PROCESS_LISTS =
      List.of("DeviceGetComputeRunningProcesses", "DeviceGetGraphicsRunningProcesses");

  private static final List<String> VIDEO_ENGINES =
      List.of("DeviceGetEncoderUtilization", "DeviceGetDecoderUtilization");

  /** By their bit. */
  private static final List<String> REASONS =
      List.of(
          "idle",
          "application",
          "swpowercap",
          "hwslowdown",
          "syncboost",
          "swthermalslowdown",
          "hwthermalslowdown",
          "hwpowerbrakeslowdown",
          "limited");

  /** The reasons that are power or heat. */
  private static final long THROTTLED = 0x4 | 0x8 | 0x20 | 0x40 | 0x80;

  /**
   * Which GPU this is.
   *
   * @param devices the card's handle; for a slice, that of each of its compute instances, which
   *     share its memory and its counters
   * @param cut whether the card is in MIG mode
   */
  record Identity(
      long card,
      List<Long> devices,
      int ordinal,
      int minor,
      OptionalInt slice,
      boolean cut,
      List<String> uuids,
      String name) {
    long device() {
      return devices.getFirst();
    }
  }

  private final Nvml nvml;
  private final Identity identity;
  private final Gpm gpm;
  private final CardHealth health;
  private final String suffix;
  private int error;

  NvidiaGpu(Nvml nvml, Identity identity, Gpm gpm, CardHealth health) {
    this.nvml = nvml;
    this.identity = identity;
    this.gpm = gpm;
    this.health = health;
    this.suffix = identity.slice().isPresent() ? "." + identity.slice().getAsInt() : "";
  }

  @Override
  public String key() {
    return identity.minor() + suffix;
  }

  @Override
  public List<String> deviceNames() {
    return identity.slice().isPresent()
        ? List.of(DeviceNames.ofSlice(identity.minor(), identity.slice().getAsInt()))
        : identity.cut() ? List.of() : List.of(DeviceNames.ofCard(identity.minor()));
  }

  @Override
  public List<String> prologNames() {
    return identity.slice().isPresent()
        ? Stream.concat(identity.uuids().stream(), Stream.of(identity.ordinal() + suffix)).toList()
        : identity.cut() ? List.of() : identity.uuids();
  }

  /** A card that is cut would repeat its slices'. Older drivers have only the second version. */
  @Override
  public Set<Long> processes() {
    Set<Long> pids = new HashSet<>();
    for (long device : deviceNames().isEmpty() ? List.<Long>of() : identity.devices()) {
      for (String kind : PROCESS_LISTS) {
        nvml.processes(kind + "_v3", device)
            .or(() -> nvml.processes(kind + "_v2", device))
            .ifPresent(pids::addAll);
      }
    }
    return pids;
  }

  @Override
  public GpuReading read() {
    gpm.sample(identity.card(), identity.slice());
    nvml.takeError();
    double load = identity.cut() ? gpm.get(Gpm.Counter.GRAPHICS) : cardLoad();
    double total = nvml.int64("DeviceGetMemoryInfo", identity.device());
    double used = Double.isNaN(total) ? total : (double) nvml.result().getLong(16);
    double reasons = reasons();
    error = nvml.takeError();
    return new GpuReading(
        load <= 1.005 ? load : Double.NaN,
        used,
        total,
        gpm.get(Gpm.Counter.SM),
        gpm.get(Gpm.Counter.TENSOR),
        Double.isNaN(reasons) ? reasons : Long.signum((long) reasons & THROTTLED),
        health.faults(identity.slice()));
  }

  @Override
  public void write(Exposition out, GpuReading reading, List<Holder> holders) {
    Labels card =
        Labels.NONE
            .with("ordinal", Integer.toString(identity.ordinal()))
            .with("minor_number", Integer.toString(identity.minor()))
            .with("uuid", identity.uuids().getFirst())
            .with("name", identity.name());
    Labels device = card.with("GPU_I_ID", suffix.replace(".", ""));
    for (Holder holder : Holder.orNobody(holders)) {
      Labels labels = device.with("jobid", holder.number()).with("userid", holder.uid());
      out.add(
          "nvidia_gpu_duty_cycle",
          labels,
          identity.cut() ? Double.NaN : Math.rint(reading.load() * 100));
      out.add("nvidia_gpu_memory_used_bytes", labels, reading.usedBytes());
      out.add("nvidia_gpu_memory_total_bytes", labels, reading.totalBytes());
      out.add(
          "nvidia_gpu_jobId",
          labels,
          holder.number().isEmpty() ? Double.NaN : Double.parseDouble(holder.number()));
      out.add(
          "nvidia_gpu_jobUid",
          labels,
          holder.uid().isEmpty() ? Double.NaN : Double.parseDouble(holder.uid()));
      gpm.write(out, labels);
      writeSensors(out, labels);
    }
    out.add("nvidia_gpu_last_error", device, error == 0 ? Double.NaN : error);
    if (identity.slice().isEmpty()) {
      writeCard(out, card);
    }
  }

  /** That of its busiest engine. NVML's own figure counts only kernels, and no video. */
  private double cardLoad() {
    double percent = nvml.int32("DeviceGetUtilizationRates", identity.card());
    for (String engine : VIDEO_ENGINES) {
      double video = nvml.sampledPercent(engine, identity.card());
      percent = video > percent && video <= 100 ? video : percent;
    }
    return percent / 100;
  }

  /** A slice repeats its card's. */
  private void writeSensors(Exposition out, Labels labels) {
    out.add(
        "nvidia_gpu_power_usage_milliwatts",
        labels,
        nvml.int32("DeviceGetPowerUsage", identity.card()));
    out.add(
        "nvidia_gpu_temperature_celsius",
        labels,
        nvml.int32("DeviceGetTemperature", identity.card(), 0));
    out.add(
        "nvidia_gpu_fanspeed_percent", labels, nvml.int32("DeviceGetFanSpeed", identity.card()));
    for (int clock = 0; clock < CLOCKS.size(); clock++) {
      out.add(
          "nvidia_gpu_clock",
          labels.with("type", CLOCKS.get(clock)),
          nvml.int32("DeviceGetClockInfo", identity.card(), clock));
    }
    double reasons = reasons();
    String names =
        IntStream.range(0, REASONS.size())
            .filter(bit -> ((long) reasons >> bit & 1) == 1)
            .mapToObj(REASONS::get)
            .sorted()
            .collect(Collectors.joining(","));
    out.add(
        "nvidia_gpu_clock_event_reason",
        labels.with("reason", names.isEmpty() ? "none" : names),
        reasons);
  }

  private void writeCard(Exposition out, Labels card) {
    health.write(out, card);
    out.add(
        "jobstats_gpu_energy_joules_total",
        card,
        nvml.int64("DeviceGetTotalEnergyConsumption", identity.card()) / 1000);
    for (int kind = 0; kind < 2; kind++) {
      for (int counter = 0; counter < 2; counter++) {
        out.add(
            "nvidia_gpu_ecc_errors",
            card.with("error", kind == 0 ? "corrected" : "uncorrected")
                .with("counter", counter == 0 ? "volatile" : "aggregate"),
            nvml.int64("DeviceGetTotalEccErrors", identity.card(), kind, counter));
      }
    }
    if (identity.ordinal() == 0) {
      out.add("nvidia_gpu_num_devices", Labels.NONE, nvml.int32("DeviceGetCount_v2"));
    }
  }

  /** Older drivers have the second name. */
  private double reasons() {
    double reasons = nvml.int64("DeviceGetCurrentClocksEventReasons", identity.card());
    return Double.isNaN(reasons)
        ? nvml.int64("DeviceGetCurrentClocksThrottleReasons", identity.card())
        : reasons;
  }
}
