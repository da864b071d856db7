package jobstats.cli.report;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import jobstats.cli.command.Site;
import jobstats.cli.lookup.JobFinder;
import jobstats.core.fault.Failure;
import jobstats.core.job.JobDetails;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;
import jobstats.core.prometheus.Absence;
import jobstats.core.slurm.SacctRow;
import jobstats.core.summary.Measurement;

/** Finds the best figures for jobs: a stored summary, else Prometheus's, else Slurm's own. */
final class Subjects {
  private final Site site;
  private final JobFinder finder;
  private final boolean force;

  Subjects(Site site, JobFinder finder, boolean force) {
    this.site = site;
    this.finder = finder;
    this.force = force;
  }

  /**
   * By raw id. Prometheus is asked why it has nothing only if {@code explain} is set, as that takes
   * many queries.
   */
  Map<Long, Subject> of(JobFinder.Answer answer, List<Row> rows, boolean explain) {
    Map<Long, SacctRow> newest = new HashMap<>();
    answer.rows().forEach(row -> newest.put(row.rawId(), row));
    Map<Row, Js1> stored = force ? Map.of() : finder.stored(rows);
    Map<Long, Subject> subjects = new HashMap<>();
    List<JobDetails> rest = new ArrayList<>();
    for (Row row : rows) {
      JobDetails details =
          Objects.requireNonNull(newest.get(row.job().rawId()))
              .details(answer.now(), row.job().resized());
      Optional.ofNullable(stored.get(row))
          .flatMap(comment -> read(details, comment))
          .ifPresentOrElse(
              subject -> subjects.put(row.job().rawId(), subject), () -> rest.add(details));
    }
    measure(rest, explain).forEach(subject -> subjects.put(subject.job().rawId(), subject));
    addSlurmUsage(subjects);
    return subjects;
  }

  private Optional<Subject> read(JobDetails details, Js1 comment) {
    if (comment.isMarker()) {
      // Data can have come since a job was found to have none.
      return comment.equals(Js1.SHORT) ? Optional.of(tooShort(details)) : Optional.empty();
    }
    try {
      return Optional.of(Subject.of(details, comment.document()));
    } catch (Failure e) {
      site.log()
          .warn(
              "job "
                  + details.job().label()
                  + ": "
                  + Failure.reason(e)
                  + ". Asking Prometheus instead.");
      return Optional.empty();
    }
  }

  private List<Subject> measure(List<JobDetails> jobs, boolean explain) {
    if (jobs.isEmpty()) {
      return List.of();
    }
    List<Measurement> measurements;
    try {
      measurements = site.pipeline().measure(jobs.stream().map(JobDetails::job).toList());
    } catch (Failure e) {
      return jobs.stream().map(details -> failed(details, e)).toList();
    }
    return IntStream.range(0, jobs.size())
        .mapToObj(i -> subject(jobs.get(i), measurements.get(i), explain))
        .toList();
  }

  private Subject subject(JobDetails details, Measurement measurement, boolean explain) {
    return switch (measurement) {
      case Measurement.Measured measured -> Subject.measured(details, measured.summary());
      case Measurement.TooShort _ -> tooShort(details);
      case Measurement.Failed failed -> failed(details, failed.cause());
      case Measurement.NoData _ ->
          Subject.unmeasured(
              details,
              explain
                  ? "There is no data for it: "
                      + new Absence(site.prometheus())
                          .of(details.job(), site.clock().instant())
                          .explanation()
                          .replace('\n', ' ')
                  : "Prometheus has no data for it.");
    };
  }

  private static Subject tooShort(JobDetails details) {
    return Subject.unmeasured(
        details,
        details.job().running()
            ? "It has only just started; try again in a few minutes."
            : "It was too short to be sampled.");
  }

  private static Subject failed(JobDetails details, Failure cause) {
    return Subject.unmeasured(
        details, "Asking Prometheus failed: " + Failure.reason(cause).replace('\n', ' '));
  }

  private void addSlurmUsage(Map<Long, Subject> subjects) {
    List<JobDetails> unmeasured =
        subjects.values().stream()
            .filter(subject -> subject.summary().isEmpty())
            .map(Subject::details)
            .toList();
    for (JobDetails counted : finder.withSlurmUsage(unmeasured)) {
      subjects.computeIfPresent(
          counted.job().rawId(),
          (_, subject) ->
              new Subject(counted, Optional.empty(), subject.stored(), subject.whyNoSummary()));
    }
  }
}
