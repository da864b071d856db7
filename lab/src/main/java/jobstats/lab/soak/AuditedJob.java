package jobstats.lab.soak;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import jobstats.core.js1.Js1;
import jobstats.core.json.Json;
import jobstats.lab.cluster.MonitoredLab;
import jobstats.lab.cluster.Sample;
import jobstats.lab.truth.Numbers;

/**
 * A row of the job table, with what it was allocated. Times are Unix seconds, and 0 until they have
 * come.
 */
record AuditedJob(long id, long start, long end, int nodes, int gpus, String comment) {
  private static final long PERIOD = MonitoredLab.SAMPLING_PERIOD.toSeconds();

  /** JS1 rounds to one decimal. */
  private static final double ROUNDING = 0.0501;

  /** What is wrong with the comment, given the samples that Prometheus holds of this attempt. */
  Optional<String> fault(List<Sample> samples) {
    String marker = end - start < 2 * PERIOD ? "JS1:Short" : samples.isEmpty() ? "JS1:None" : "";
    Optional<Js1> summary = Js1.in(comment).filter(js1 -> !js1.isMarker());
    if (!marker.isEmpty() || summary.isEmpty()) {
      return !marker.isEmpty() && comment.equals(marker)
          ? Optional.empty()
          : Optional.of(
              "has '" + comment + "' in place of " + (marker.isEmpty() ? "a summary" : marker));
    }
    Json document = summary.get().document();
    Map<String, Double> expected = Numbers.ofNodes(samples);
    expected.put("total_time", (double) (end - start));
    expected.put("gpus", (double) gpus);
    Map<String, Double> found = Numbers.of(document);
    found.keySet().removeIf(path -> !path.startsWith("nodes/") && !expected.containsKey(path));
    boolean close =
        found.keySet().equals(expected.keySet())
            && expected.entrySet().stream()
                .allMatch(
                    figure ->
                        Math.abs(
                                found.getOrDefault(figure.getKey(), Double.NaN) - figure.getValue())
                            <= ROUNDING);
    if (!close) {
      return Optional.of("has " + found + " in place of " + expected);
    }
    double seen = leastSeen(samples);
    if (Math.abs(seen - 0.95) < 0.005) {
      return Optional.empty();
    }
    boolean complete = reachesEnd(samples) && seen > 0.95;
    return isMarkedIncomplete() != complete
        ? Optional.empty()
        : Optional.of(
            complete
                ? "is marked incomplete, but is complete"
                : "is incomplete, but is not marked so");
  }

  boolean isMarkedIncomplete() {
    return Js1.in(comment)
        .filter(js1 -> !js1.isMarker())
        .filter(js1 -> js1.document().at("incomplete") == Json.Word.TRUE)
        .isPresent();
  }

  /** The share of the run outside holes, on the node or GPU where it is least. */
  private double leastSeen(List<Sample> samples) {
    Map<String, TreeSet<Long>> times = new TreeMap<>();
    for (Sample sample : samples) {
      times
          .computeIfAbsent(sample.node() + "/" + sample.gpu().orElse(""), _ -> new TreeSet<>())
          .add(sample.time());
    }
    long most = 0;
    for (TreeSet<Long> own : times.values()) {
      long before = start * 1000;
      long unseen = 0;
      for (long time : own) {
        unseen += time - before > 3500 * PERIOD ? time - before - 1000 * PERIOD : 0;
        before = time;
      }
      most = Math.max(most, unseen);
    }
    return 1 - most / (1000.0 * (double) (end - start));
  }

  private boolean reachesEnd(List<Sample> samples) {
    return samples.stream()
            .filter(sample -> sample.time() >= (end - 3 * PERIOD) * 1000)
            .map(sample -> sample.node() + "/" + sample.gpu().orElse(""))
            .distinct()
            .count()
        == nodes + gpus;
  }
}
