package jobstats.cli.check;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.job.Job;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;
import jobstats.core.pipeline.Pipeline;
import jobstats.core.prometheus.Absence;
import jobstats.core.prometheus.Prometheus;
import jobstats.core.summary.Measurement;

/** The trial jobs can be summarised, and have been. */
final class JobCheck implements Check {
  @Override
  public List<CheckResult> run(Inspection inspection) {
    Prometheus prometheus = inspection.prometheus();
    Instant now = inspection.site().clock().instant();
    Absence absence = new Absence(prometheus);
    List<CheckResult> findings = new ArrayList<>();
    for (Row row : inspection.rows()) {
      Job job = row.job();
      findings.add(
          switch (new Pipeline(prometheus).measure(List.of(job)).getFirst()) {
            case Measurement.Failed failed ->
                CheckResult.fault(job + ": " + Failure.reason(failed.cause()));
            case Measurement.NoData _ ->
                CheckResult.fault("no data for " + job + ": " + absence.of(job, now));
            case Measurement.TooShort _ ->
                CheckResult.warning(job + " is too short to have samples. Name a longer job.");
            case Measurement.Measured measured when measured.summary().seen().incomplete() ->
                CheckResult.warning(
                    "%s is incomplete: %s. See that the exporters run on %s."
                        .formatted(job, measured.extent(), Printable.excerpt(job.nodeList(), 60)));
            case Measurement.Measured measured -> CheckResult.pass(job + ": " + measured.extent());
          });
      long settled = now.minus(prometheus.config().settle()).getEpochSecond();
      boolean due = !job.running() && job.end() < settled;
      if (due
          && inspection.config().store().writesAdminComment()
          && Js1.in(row.comment()).isEmpty()) {
        findings.add(
            CheckResult.warning(
                job
                    + " has no summary in its AdminComment. If the epilog was installed when it"
                    + " ended, read the worker's log."));
      }
    }
    return findings;
  }
}
