package jobstats.cli.report;

import java.util.Optional;
import jobstats.core.job.Job;
import jobstats.core.job.JobDetails;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.core.summary.Summary;
import jobstats.insight.usage.Efficiency;
import jobstats.insight.usage.Evidence;

/**
 * A job to report on.
 *
 * @param summary present only if it has a node
 * @param stored the whole document, if the summary was stored
 * @param whyNoSummary a sentence; empty if there is one
 */
record Subject(
    JobDetails details, Optional<Summary> summary, Optional<Json.Obj> stored, String whyNoSummary) {
  static Subject of(JobDetails details, Json.Obj stored) {
    Subject read = measured(details, SummaryJson.read(stored));
    return new Subject(details, read.summary(), Optional.of(stored), read.whyNoSummary());
  }

  static Subject measured(JobDetails details, Summary summary) {
    return summary.nodes().isEmpty()
        ? unmeasured(details, "Its summary is empty.")
        : new Subject(details, Optional.of(summary), Optional.empty(), "");
  }

  static Subject unmeasured(JobDetails details, String why) {
    return new Subject(details, Optional.empty(), Optional.empty(), why);
  }

  Job job() {
    return details.job();
  }

  Efficiency efficiency() {
    return Efficiency.of(details, summary);
  }

  Evidence evidence() {
    return Evidence.of(details, summary);
  }

  boolean usesGpu() {
    return job().allocation().usesGpu()
        || summary.stream()
            .flatMap(known -> known.nodes().values().stream())
            .anyMatch(node -> !node.gpus().isEmpty());
  }
}
