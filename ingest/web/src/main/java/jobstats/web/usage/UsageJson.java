package jobstats.web.usage;

import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import jobstats.core.job.Job;
import jobstats.core.job.JobDetails;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.insight.usage.Efficiency;
import jobstats.insight.usage.Share;

/** Jobs and totals as the API gives them. What is unknown is left out. */
public final class UsageJson {
  private UsageJson() {}

  public static Fields brief(Assessed assessed) {
    JobDetails details = assessed.details();
    Job job = assessed.job();
    Efficiency efficiency = assessed.efficiency();
    Fields fields =
        Json.object()
            .put("job_id", job.label())
            .put("raw_id", job.rawId())
            .put("cluster", job.cluster())
            .put("name", details.name())
            .put("user", details.user())
            .put("account", details.account())
            .put("partition", details.partition())
            .put("state", details.state().name())
            .put("start", job.start());
    if (!job.running()) {
      fields.put("end", job.end());
    }
    return fields
        .put("seconds", job.seconds())
        .put("nodes", job.allocation().nodes())
        .put("cpus", job.allocation().cpus())
        .put("gpus", job.allocation().gpus())
        .put("cpu_percent", percent(efficiency.cpu()), 1)
        .put("memory_percent", percent(efficiency.memory()), 1)
        .put("gpu_percent", percent(efficiency.gpu()), 1)
        .put("gpu_memory_percent", percent(efficiency.gpuMemory()), 1)
        .put("energy_kwh", assessed.bill().kwh(), 9)
        .put("energy_basis", assessed.bill().energy().basis())
        .put("emissions_g", assessed.bill().grams(), 6);
  }

  public static Fields whole(Review review) {
    Fields fields = brief(review.assessed()).put("node_list", review.assessed().job().nodeList());
    review.assessed().document().ifPresent(document -> fields.put("summary", document));
    review.caveat().ifPresent(caveat -> fields.put("caveat", caveat));
    return fields
        .put("measuring", Json.of(review.measuring()))
        .put(
            "notes",
            Json.array(
                review.notes().stream()
                    .map(
                        note ->
                            Json.object()
                                .put("rule", note.rule())
                                .put("severity", note.severity().name().toLowerCase(Locale.ROOT))
                                .put("message", note.message())
                                .build())));
  }

  public static OptionalDouble percent(Optional<Share> share) {
    return share.stream().mapToDouble(Share::percent).findFirst();
  }
}
