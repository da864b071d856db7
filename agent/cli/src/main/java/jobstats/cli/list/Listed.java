package jobstats.cli.list;

import java.util.Optional;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.job.JobDetails;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.core.summary.Summary;
import jobstats.insight.usage.Efficiency;

/** A job that has started, and what is known of its use. */
record Listed(Efficiency efficiency, Source source) {
  /** Where the efficiencies come from, or why there are none. */
  enum Source {
    SUMMARY,
    INCOMPLETE,
    SLURM,
    NONE,
    CORRUPT
  }

  static Listed of(JobDetails details, Optional<Js1> stored) {
    Optional<Summary> summary;
    try {
      summary =
          stored
              .filter(comment -> !comment.isMarker())
              .map(comment -> SummaryJson.read(comment.document()));
    } catch (Failure _) {
      return new Listed(Efficiency.of(details, Optional.empty()), Source.CORRUPT);
    }
    Efficiency efficiency = Efficiency.of(details, summary);
    if (efficiency.fromSlurm()) {
      return new Listed(
          efficiency,
          efficiency.cpu().isPresent() || efficiency.memory().isPresent()
              ? Source.SLURM
              : Source.NONE);
    }
    return new Listed(
        efficiency, summary.orElseThrow().incomplete() ? Source.INCOMPLETE : Source.SUMMARY);
  }

  JobDetails details() {
    return efficiency.details();
  }

  Job job() {
    return details().job();
  }
}
