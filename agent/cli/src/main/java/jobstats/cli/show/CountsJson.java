package jobstats.cli.show;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import jobstats.core.job.Allocation;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Summary;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Efficiency;
import jobstats.insight.assessment.Share;

/** Slurm's own counts in the shape of a summary. Only a job on one node has figures by node. */
final class CountsJson {
  private CountsJson() {}

  static Json.Obj of(Assessment job) {
    Allocation held = job.job().allocation();
    Efficiency known = job.efficiency();
    Map<String, NodeUsage> nodes =
        held.nodes() == 1
            ? Map.of(
                job.job().nodes().getFirst(),
                new NodeUsage(
                    job.attempt().memory(),
                    used(known.memory()),
                    used(known.cpu()),
                    OptionalDouble.of(held.cpus()),
                    Map.of()))
            : Map.of();
    Fields fields = Json.object();
    SummaryJson.classicKeys(SummaryJson.write(Summary.empty(job.job()).withNodes(nodes)))
        .members()
        .forEach(fields::put);
    return fields
        .put("source", "slurm")
        .put(
            "slurm_counts",
            Json.object()
                .put("cpus", held.cpus())
                .putOrNull("total_time", used(known.cpu()), 1)
                .putOrNull("total_memory", job.attempt().memory(), 0)
                .putOrNull("used_memory", used(known.memory()), 0)
                .putOrNull(
                    "gpu_utilization",
                    known.gpu().stream().mapToDouble(Share::percent).findAny(),
                    1))
        .build();
  }

  private static OptionalDouble used(Optional<Share> share) {
    return share.stream().mapToDouble(Share::used).findAny();
  }
}
