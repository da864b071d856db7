package jobstats.insight.diagnosis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.Summary;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Efficiency;
import jobstats.insight.assessment.Share;

/** One of a job's GPUs, with its place. */
public record JobGpu(String node, String number, GpuUsage usage) {
  /** So that n2 comes before n10. */
  public static final Comparator<String> NAME_ORDER =
      Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

  /** By node and number. */
  public static List<JobGpu> of(Assessment job) {
    List<JobGpu> all = new ArrayList<>();
    job.summary()
        .map(Summary::nodes)
        .orElse(Map.of())
        .forEach(
            (name, node) ->
                node.gpus().forEach((number, gpu) -> all.add(new JobGpu(name, number, gpu))));
    all.sort(
        Comparator.comparing(JobGpu::node, NAME_ORDER).thenComparing(JobGpu::number, NAME_ORDER));
    return all;
  }

  /** Such as {@code GPU 2 on n1}. */
  public String words() {
    return "GPU " + number + " on " + node;
  }

  /** Such as {@code GPU 2 on n1 and 3 more}, as the first of {@code count}. */
  String wordsAmong(int count) {
    return words() + (count > 1 ? " and " + (count - 1) + " more" : "");
  }

  /** NaN if it is unknown. */
  double load() {
    return usage.utilization().orElse(Double.NaN);
  }

  double memoryPercent() {
    return Efficiency.memoryOf(usage).map(Share::percent).orElse(Double.NaN);
  }
}
