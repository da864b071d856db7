package jobstats.web.page;

import java.util.List;
import jobstats.core.job.JobId;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.insight.diagnosis.Waste;
import jobstats.insight.table.Cell;
import jobstats.insight.table.Column;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.UsageConfig;
import jobstats.insight.usage.UsageFact;
import jobstats.insight.usage.UsageJob;
import jobstats.web.review.JobJson;

/**
 * A job that only the usage index still has.
 *
 * @param others the other attempts or sizes with its id, the newest first
 * @param parts those of its array or heterogeneous job, the newest first
 */
public record PurgedJobPage(
    UsageJob job, List<UsageFact> others, List<UsageFact> parts, UsageConfig config) {
  public static final int MOST_PARTS = 200;
  public static final String CAVEAT =
      "Slurm's accounting no longer has this job. These figures are from the usage index, which"
          + " keeps no state, nodes or plots.";

  /** Such as {@code Tasks of array 7}. */
  public String partsTitle() {
    String label = job.fact().label();
    return (label.contains("_") ? "Tasks of array " : "Components of job ") + JobId.leaderOf(label);
  }

  /** The newest of the parts, in the order of their starts. */
  public List<UsageFact> rows() {
    return parts.stream().limit(MOST_PARTS).toList().reversed();
  }

  public String link(UsageFact attempt) {
    return JobLinks.page(attempt.groups().cluster(), attempt.rawId(), attempt.start());
  }

  /** With the keys of any job, as far as they are known, and the figures of usage. */
  public Json json() {
    UsageFact fact = job.fact();
    Fields fields =
        Json.object()
            .put("job_id", fact.label())
            .put("raw_id", fact.rawId())
            .put("cluster", fact.groups().cluster())
            .put("name", fact.name())
            .put("user", fact.groups().user())
            .put("account", fact.groups().account())
            .put("partition", fact.groups().partition())
            .put("start", fact.start())
            .put("end", fact.end())
            .put("purged", Json.of(true))
            .put("caveat", CAVEAT);
    fact.waited().ifPresent(seconds -> fields.put("wait_seconds", seconds));
    for (Column<Totals> column : config.columns()) {
      if (!column.name().matches("jobs|wait_.*")
          && column.cell().apply(job.sums()) instanceof Cell.Amount amount) {
        fields.put(column.name(), amount.json());
      }
    }
    if (fact.waste() != Waste.NONE) {
      fields.put("waste", fact.waste().key());
    }
    return fields
        .put("cpu_percent", JobJson.percent(job.sums().cores().usedShare()), 1)
        .put("gpu_percent", JobJson.percent(job.sums().gpus().usedShare()), 1)
        .build();
  }
}
