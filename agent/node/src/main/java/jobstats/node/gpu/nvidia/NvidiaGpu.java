package jobstats.node.gpu.nvidia;

import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jobstats.node.collect.Exposition;
import jobstats.node.collect.Labels;
import jobstats.node.gpu.Gpu;
import jobstats.node.gpu.GpuReading;
import jobstats.node.gpu.Holder;

/** A card or a MIG slice, under the names of Princeton's exporter. */
final class NvidiaGpu implements Gpu {
  private static final List<String> CLOCKS = List.of("graphics", "sm", "mem", "video");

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
   * Where a GPU is.
   *
   * @param device the slice's handle, or else the card's
   * @param cut whether the card is in MIG mode
   */
  record Seat(
      long card,
      long device,
      int ordinal,
      int minor,
      OptionalInt slice,
      boolean cut,
      String uuid,
      String name) {}

  private final Nvml nvml;
  private final Seat seat;
  private final Gpm gpm;
  private final String suffix;
  private int error;

  NvidiaGpu(Nvml nvml, Seat seat, Gpm gpm) {
    this.nvml = nvml;
    this.seat = seat;
    this.gpm = gpm;
    this.suffix = seat.slice().isPresent() ? "." + seat.slice().getAsInt() : "";
  }

  @Override
  public String key() {
    return seat.minor() + suffix;
  }

  @Override
  public int minor() {
    return seat.minor();
  }

  @Override
  public int ordinal() {
    return seat.ordinal();
  }

  @Override
  public boolean isAllocatable() {
    return !seat.cut() || seat.slice().isPresent();
  }

  @Override
  public List<String> prologNames() {
    return List.of(seat.uuid(), seat.ordinal() + suffix);
  }

  @Override
  public GpuReading read() {
    nvml.takeError();
    gpm.sample(seat.card(), seat.slice());
    double load =
        seat.cut()
            ? gpm.get(Gpm.Counter.GRAPHICS)
            : nvml.int32("DeviceGetUtilizationRates", seat.device()) / 100;
    double total = nvml.int64("DeviceGetMemoryInfo", seat.device());
    double used = Double.isNaN(total) ? total : (double) nvml.result().getLong(16);
    double reasons = reasons();
    error = nvml.takeError();
    return new GpuReading(
        load <= 1.005 ? load : Double.NaN,
        used,
        total,
        gpm.get(Gpm.Counter.SM),
        gpm.get(Gpm.Counter.TENSOR),
        Double.isNaN(reasons) ? reasons : Long.signum((long) reasons & THROTTLED));
  }

  @Override
  public void write(Exposition out, GpuReading reading, List<Holder> holders) {
    Labels card =
        Labels.NONE
            .with("ordinal", Integer.toString(seat.ordinal()))
            .with("minor_number", Integer.toString(seat.minor()))
            .with("uuid", seat.uuid())
            .with("name", seat.name());
    Labels device = card.with("GPU_I_ID", suffix.replace(".", ""));
    for (Holder holder : Holder.orNobody(holders)) {
      Labels labels = device.with("jobid", holder.number()).with("userid", holder.uid());
      out.add(
          "nvidia_gpu_duty_cycle",
          labels,
          seat.cut() ? Double.NaN : Math.rint(reading.load() * 100));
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
    if (seat.slice().isEmpty()) {
      writeCard(out, card);
    }
  }

  /** A slice repeats its card's. */
  private void writeSensors(Exposition out, Labels labels) {
    out.add(
        "nvidia_gpu_power_usage_milliwatts",
        labels,
        nvml.int32("DeviceGetPowerUsage", seat.card()));
    out.add(
        "nvidia_gpu_temperature_celsius",
        labels,
        nvml.int32("DeviceGetTemperature", seat.card(), 0));
    out.add("nvidia_gpu_fanspeed_percent", labels, nvml.int32("DeviceGetFanSpeed", seat.card()));
    for (int clock = 0; clock < CLOCKS.size(); clock++) {
      out.add(
          "nvidia_gpu_clock",
          labels.with("type", CLOCKS.get(clock)),
          nvml.int32("DeviceGetClockInfo", seat.card(), clock));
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
    out.add(
        "jobstats_gpu_energy_joules_total",
        card,
        nvml.int64("DeviceGetTotalEnergyConsumption", seat.card()) / 1000);
    for (int kind = 0; kind < 2; kind++) {
      for (int counter = 0; counter < 2; counter++) {
        out.add(
            "nvidia_gpu_ecc_errors",
            card.with("error", kind == 0 ? "corrected" : "uncorrected")
                .with("counter", counter == 0 ? "volatile" : "aggregate"),
            nvml.int64("DeviceGetTotalEccErrors", seat.card(), kind, counter));
      }
    }
    if (seat.ordinal() == 0) {
      out.add("nvidia_gpu_num_devices", Labels.NONE, nvml.int32("DeviceGetCount_v2"));
    }
  }

  /** Older drivers have the second name. */
  private double reasons() {
    double reasons = nvml.int64("DeviceGetCurrentClocksEventReasons", seat.card());
    return Double.isNaN(reasons)
        ? nvml.int64("DeviceGetCurrentClocksThrottleReasons", seat.card())
        : reasons;
  }
}
