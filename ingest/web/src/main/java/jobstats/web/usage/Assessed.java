package jobstats.web.usage;

import java.util.Optional;
import jobstats.core.job.Job;
import jobstats.core.job.JobDetails;
import jobstats.core.json.Json;
import jobstats.core.summary.Summary;
import jobstats.insight.energy.EnergyBill;
import jobstats.insight.usage.Efficiency;
import jobstats.web.job.VisibleJob;

/** A job with what follows from its summary. */
public record Assessed(
    VisibleJob entry,
    Optional<Json.Obj> document,
    Optional<Summary> summary,
    Efficiency efficiency,
    EnergyBill bill) {
  public JobDetails details() {
    return entry.details();
  }

  public Job job() {
    return entry.job();
  }
}
