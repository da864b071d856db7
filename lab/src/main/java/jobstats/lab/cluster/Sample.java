package jobstats.lab.cluster;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * One value that the lab's exporter served.
 *
 * @param time in milliseconds since 1970
 */
public record Sample(
    String metric, long job, String node, Optional<String> gpu, long time, double value) {
  /** The labels that a site's Prometheus would hold for it. */
  public Map<String, String> labels(String cluster) {
    Map<String, String> labels =
        new TreeMap<>(
            Map.of(
                "cluster",
                cluster,
                "jobid",
                Long.toString(job),
                "instance",
                node + (gpu.isPresent() ? ":9445" : ":9306")));
    gpu.ifPresent(
        minor ->
            labels.putAll(
                Map.of(
                    "minor_number",
                    minor,
                    "name",
                    "Simulated GPU",
                    "uuid",
                    "GPU-simulated-" + node + "-" + minor)));
    return labels;
  }

  String exposition(String cluster) {
    String labels =
        labels(cluster).entrySet().stream()
            .map(label -> label.getKey() + "=\"" + label.getValue() + "\"")
            .collect(Collectors.joining(","));
    return metric + "{" + labels + "} " + value + " " + time + "\n";
  }
}
