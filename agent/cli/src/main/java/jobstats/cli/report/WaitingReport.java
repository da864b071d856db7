package jobstats.cli.report;

import java.util.Optional;
import jobstats.cli.command.Site;
import jobstats.core.accounting.NamedJobs;
import jobstats.core.job.JobId;

/** Says why a job has not started. */
final class WaitingReport {
  private WaitingReport() {}

  /** Empty unless {@code id} is in the queue. */
  static Optional<String> of(
      Site site, Optional<String> cluster, ReportStyle style, NamedJobs named, JobId id) {
    return Optional.empty();
  }
}
