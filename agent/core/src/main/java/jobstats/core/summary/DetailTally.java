package jobstats.core.summary;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import jobstats.core.series.GpuMetric;
import jobstats.core.series.Place;
import jobstats.core.series.Track;

/** Reduces the samples of {@code prometheus.gpu_metrics} for each GPU of one job. */
public final class DetailTally {
  /** Two exporters need not number a node's cards alike. */
  record Origin(String exporter, Place place) {
    static Origin of(Track track) {
      return new Origin(track.exporter(), track.place());
    }
  }

  /** By Welford's method, as squares of rates would swamp a small spread. */
  private static final class Moments {
    private long count;
    private double mean;
    private double squares;
    private double least = Double.MAX_VALUE;
    private double most;

    void add(double value) {
      double step = value - mean;
      mean += step / (double) ++count;
      squares += step * (value - mean);
      least = Math.min(least, value);
      most = Math.max(most, value);
    }

    double value(GpuMetric.Operation operation) {
      return switch (operation) {
        case AVG -> mean;
        case MIN -> least;
        case MAX -> most;
        case STDDEV -> Math.sqrt(squares / (double) count);
      };
    }
  }

  private final Map<Origin, Map<GpuMetric, Moments>> byGpu = new HashMap<>();

  public synchronized void add(GpuMetric metric, Track track) {
    Moments moments =
        byGpu
            .computeIfAbsent(Origin.of(track), _ -> new HashMap<>())
            .computeIfAbsent(metric, _ -> new Moments());
    for (int i = 0; i < track.samples().size(); i++) {
      moments.add(track.samples().value(i));
    }
  }

  synchronized Map<String, Double> of(DeviceReadings gpu) {
    Map<String, Double> details = new TreeMap<>(GpuDetail.ORDER);
    gpu.origin()
        .map(byGpu::get)
        .orElse(Map.of())
        .forEach(
            (metric, moments) -> details.put(metric.name(), moments.value(metric.operation())));
    return details;
  }
}
