package jobstats.node.gpu.nvidia;

import java.nio.ByteBuffer;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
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

  private static final int[] ALL_IDS = Stream.of(ALL).mapToInt(counter -> counter.id).toArray();

  /** The video decoders, and then the encoders, which older drivers do not know. */
  private static final List<int[]> VIDEO_IDS =
      List.of(IntStream.rangeClosed(30, 37).toArray(), IntStream.rangeClosed(166, 169).toArray());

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
      double[] all = compare(ALL_IDS);
      for (int i = 0; i < ALL.length; i++) {
        values.put(ALL[i], all[i] * ALL[i].scale);
      }
      // This is a slice's load, and NVML has no other word on its video engines.
      double video =
          VIDEO_IDS.stream()
              .filter(_ -> slice.isPresent())
              .flatMapToDouble(ids -> DoubleStream.of(compare(ids)))
              .filter(percent -> percent > 0)
              .max()
              .orElse(0);
      values.merge(Counter.GRAPHICS, video / 100, Math::max);
    }
    primed = taken;
  }

  double get(Counter counter) {
    return values.getOrDefault(counter, Double.NaN);
  }

  void write(Exposition out, Labels labels) {
    values.forEach((counter, value) -> out.add(counter.series, labels, value));
  }

  void free() {
    LongStream.of(older, newer)
        .filter(sample -> sample != 0)
        .forEach(sample -> nvml.call("GpmSampleFree", sample));
  }

  /** The value of each metric between the two samples, in NVML's units; NaN where it has none. */
  private double[] compare(int[] ids) {
    ByteBuffer request = nvml.result();
    request.putInt(0, 1).putInt(4, ids.length).putLong(8, older).putLong(16, newer);
    for (int i = 0; i < ids.length; i++) {
      request.putInt(METRICS_AT + i * METRIC_BYTES, ids[i]);
    }
    boolean answered = nvml.call("GpmMetricsGet", nvml.out());
    return IntStream.range(0, ids.length)
        .map(i -> METRICS_AT + i * METRIC_BYTES)
        .mapToDouble(
            at -> answered && request.getInt(at + 4) == 0 ? request.getDouble(at + 8) : Double.NaN)
        .toArray();
  }
}
