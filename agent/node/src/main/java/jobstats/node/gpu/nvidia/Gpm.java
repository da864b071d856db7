package jobstats.node.gpu.nvidia;

import java.nio.ByteBuffer;
import java.util.EnumMap;
import java.util.Map;
import java.util.OptionalInt;
import jobstats.node.collect.Exposition;
import jobstats.node.collect.Labels;

/** What a card from Hopper on, or a slice of one, did between two samples. */
final class Gpm {
  /** NVML's id of each, its series, and what turns NVML's unit into that of the series. */
  enum Counter {
    GRAPHICS(1, "graphics_util_percent", 0.01),
    SM(2, "sm_util_percent", 0.01),
    OCCUPANCY(3, "sm_occupancy_percent", 0.01),
    INTEGER(4, "integer_util", 0.01),
    TENSOR(5, "any_tensor_util_percent", 0.01),
    DRAM(10, "dram_bw_util_percent", 0.01),
    FP64(11, "fp64_util_percent", 0.01),
    FP32(12, "fp32_util_percent", 0.01),
    FP16(13, "fp16_util_percent", 0.01),
    PCIE_TX(20, "pcie_tx_per_sec", 1 << 20),
    PCIE_RX(21, "pcie_rx_per_sec", 1 << 20),
    NVLINK_RX(60, "nvlink_total_rx_per_sec", 1 << 20),
    NVLINK_TX(61, "nvlink_total_tx_per_sec", 1 << 20);

    private final int id;
    private final String series;
    private final double scale;

    Counter(int id, String series, double scale) {
      this.id = id;
      this.series = "nvidia_gpu_" + series;
      this.scale = scale;
    }
  }

  private static final Counter[] ALL = Counter.values();

  /** In nvmlGpmMetricsGet_t, where the metrics start, and the size of each. */
  private static final int METRICS_AT = 24;

  private static final int METRIC_BYTES = 40;

  private final Nvml nvml;
  private final Map<Counter, Double> values = new EnumMap<>(Counter.class);
  private long older;
  private long newer;
  private boolean primed;

  Gpm(Nvml nvml, long card) {
    this.nvml = nvml;
    nvml.result().putInt(0, 1).putInt(4, 0);
    if (nvml.call("GpmQueryDeviceSupport", card, nvml.out()) && nvml.result().getInt(4) != 0) {
      older = nvml.handle("GpmSampleAlloc").orElse(0);
      newer = nvml.handle("GpmSampleAlloc").orElse(0);
    }
  }

  void sample(long card, OptionalInt slice) {
    values.clear();
    if (older == 0 || newer == 0) {
      return;
    }
    long free = older;
    older = newer;
    newer = free;
    boolean taken =
        slice.isPresent()
            ? nvml.call("GpmMigSampleGet", card, slice.getAsInt(), newer)
            : nvml.call("GpmSampleGet", card, newer);
    if (taken && primed) {
      compare();
    }
    primed = taken;
  }

  double get(Counter counter) {
    return values.getOrDefault(counter, Double.NaN);
  }

  void write(Exposition out, Labels labels) {
    values.forEach((counter, value) -> out.add(counter.series, labels, value));
  }

  private void compare() {
    ByteBuffer request = nvml.result();
    request.putInt(0, 1).putInt(4, ALL.length).putLong(8, older).putLong(16, newer);
    for (int i = 0; i < ALL.length; i++) {
      request.putInt(METRICS_AT + i * METRIC_BYTES, ALL[i].id);
    }
    if (nvml.call("GpmMetricsGet", nvml.out())) {
      for (int i = 0; i < ALL.length; i++) {
        Counter counter = ALL[i];
        int at = METRICS_AT + i * METRIC_BYTES;
        if (request.getInt(at + 4) == 0) {
          values.put(counter, request.getDouble(at + 8) * counter.scale);
        }
      }
    }
  }
}
