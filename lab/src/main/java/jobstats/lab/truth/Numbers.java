package jobstats.lab.truth;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import jobstats.core.json.Json;
import jobstats.lab.cluster.Sample;

/** A summary's numbers by their paths, such as {@code nodes/n1/cpus}. */
public final class Numbers {
  private Numbers() {}

  /** Every value of a document; NaN for one that is no number. */
  public static Map<String, Double> of(Json document) {
    Map<String, Double> figures = new TreeMap<>();
    document
        .members()
        .forEach(
            (key, value) -> {
              if (value instanceof Json.Obj) {
                of(value).forEach((path, number) -> figures.put(key + "/" + path, number));
              } else if (!value.elements().isEmpty()) {
                for (int i = 0; i < value.elements().size(); i++) {
                  figures.put(key + "/" + i, value.elements().get(i).number().orElse(Double.NaN));
                }
              } else {
                figures.put(key, value.number().orElse(Double.NaN));
              }
            });
    return figures;
  }

  /** The figures under {@code nodes} that follow from a real job's samples, unrounded. */
  public static Map<String, Double> ofNodes(List<Sample> samples) {
    Map<String, Double> figures = new TreeMap<>();
    samples.stream()
        .filter(sample -> !sample.metric().contains("power"))
        .collect(Collectors.groupingBy(Numbers::path, Collectors.summarizingDouble(Sample::value)))
        .forEach(
            (path, values) ->
                figures.put(
                    path, path.contains("utilization") ? values.getAverage() : values.getMax()));
    return figures;
  }

  /** By its path, the seconds from the job's start to each node's last sample. */
  public static Map<String, Double> seenTimes(List<Sample> samples, long start) {
    Map<String, Double> byNode = new TreeMap<>();
    samples.forEach(
        sample -> byNode.merge(sample.node(), sample.time() / 1000.0 - (double) start, Math::max));
    Map<String, Double> byPath = new TreeMap<>();
    byNode.values().forEach(seconds -> byPath.put("seen_time/" + byPath.size(), seconds));
    return byPath;
  }

  private static String path(Sample sample) {
    String key =
        switch (sample.metric()) {
          case "cgroup_cpus" -> "cpus";
          case "cgroup_cpu_total_seconds" -> "total_time";
          case "cgroup_memory_total_bytes" -> "total_memory";
          case "cgroup_memory_rss_bytes" -> "used_memory";
          case "nvidia_gpu_duty_cycle" -> "gpu_utilization";
          case "nvidia_gpu_memory_used_bytes" -> "gpu_used_memory";
          case "nvidia_gpu_memory_total_bytes" -> "gpu_total_memory";
          default -> throw new IllegalArgumentException(sample.metric());
        };
    return "nodes/" + sample.node() + "/" + key + sample.gpu().map(gpu -> "/" + gpu).orElse("");
  }
}
