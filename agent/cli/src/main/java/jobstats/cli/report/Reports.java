package jobstats.cli.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import jobstats.cli.command.Site;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobRecord;
import jobstats.core.accounting.JobRepository;
import jobstats.core.accounting.NamedJobs;
import jobstats.core.fault.Failure;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;
import jobstats.insight.advice.Adviser;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.assessment.Effort;
import jobstats.insight.assessment.SummaryLookup;
import jobstats.insight.diagnosis.Diagnoses;
import jobstats.insight.diagnosis.Diagnosis;
import jobstats.insight.notes.Note;
import jobstats.insight.notes.Notes;
import jobstats.insight.section.Sections;

/** Makes the reports of some jobs, from one look at Slurm's accounting. */
public final class Reports {
  /** Up to so many jobs get queries of their own for why they have no data, and ask all at once. */
  private static final int FEW = 3;

  private final Site site;
  private final JobRepository source;
  private final ReportStyle style;
  private final Diagnoses diagnoses;
  private final Assessments assessments;

  public Reports(Site site, Optional<String> cluster, ReportStyle style) {
    this.site = site;
    this.source = site.jobs(cluster);
    this.style = style;
    this.diagnoses = site.diagnoses(cluster);
    this.assessments = site.assessments();
  }

  /** Each id's report, in their order. An id that has none is left out, and the log says why. */
  public Map<JobId, String> of(List<JobId> ids, Effort effort) {
    try (JobAdvisers advisers = advisers()) {
      return of(ids, effort, advisers);
    }
  }

  private Map<JobId, String> of(List<JobId> ids, Effort effort, JobAdvisers advisers) {
    Map<JobId, String> texts = new LinkedHashMap<>();
    Set<JobId> stillWaiting = new HashSet<>();
    Map<String, JobState> endsInQueue = new HashMap<>();
    Map<JobId, List<List<Attempt>>> jobs = new LinkedHashMap<>();
    try (NamedJobs named = named(ids, advisers)) {
      for (JobId id : new LinkedHashSet<>(ids)) {
        try {
          Consumer<JobRecord> noteWait =
              part -> {
                if (WaitingReport.waits(part)) {
                  stillWaiting.add(id);
                }
              };
          Optional<String> waiting = WaitingReport.of(site, source.cluster(), style, named, id);
          if (waiting.isPresent()) {
            texts.put(id, waiting.get());
          } else if (named.isArray(id)) {
            texts.put(id, array(named, id, effort, noteWait, advisers));
          } else {
            jobs.put(id, components(named, id));
            named.forEachPart(
                id,
                noteWait.andThen(
                    part ->
                        part.endInQueue().ifPresent(end -> endsInQueue.put(part.label(), end))));
            texts.put(id, "");
          }
        } catch (Failure e) {
          site.log().warn(Failure.reason(e));
        }
      }
    }
    List<Attempt> all = jobs.values().stream().flatMap(List::stream).flatMap(List::stream).toList();
    Adviser adviser =
        advisers.of(jobs.values().stream().flatMap(List::stream).map(List::getLast).toList());
    Iterator<Assessment> assessed = assessments.of(all, effort).iterator();
    for (Map.Entry<JobId, List<List<Attempt>>> entry : jobs.entrySet()) {
      StringJoiner text = new StringJoiner("\n");
      for (List<Attempt> attempts : entry.getValue()) {
        text.add(
            job(
                attempts.stream().map(_ -> assessed.next()).toList(),
                Optional.ofNullable(endsInQueue.get(attempts.getLast().job().label())),
                advisers,
                adviser,
                jobs.size() <= FEW));
      }
      texts.put(entry.getKey(), text.toString());
    }
    texts.replaceAll(
        (id, text) ->
            stillWaiting.contains(id)
                ? text + WaitingReport.section(site, source.cluster(), style, id)
                : text);
    return texts;
  }

  /** The notes on each attempt, in their order, from what is stored or Slurm counted. */
  public List<List<Note>> notes(List<Attempt> attempts) {
    try (JobAdvisers advisers = advisers()) {
      Adviser adviser = advisers.of(attempts);
      return assessments.of(attempts, Effort.STORED_OR_COUNTED).stream()
          .map(job -> Notes.of(diagnoses.of(job), adviser))
          .toList();
    }
  }

  /** With their steps, unless those are so many that sacct does not get through them. */
  private NamedJobs named(List<JobId> ids, JobAdvisers advisers) {
    try {
      JobId id = ids.getFirst();
      return ids.size() == 1
          ? source.named(id, Sections.DETAILS, first -> advisers.preview(id, first))
          : source.named(ids, Sections.DETAILS);
    } catch (Failure e) {
      if (!(e.getCause() instanceof TimeoutException)
          && !Failure.reason(e).contains("exceeds size limit")) {
        throw e;
      }
      NamedJobs jobs = source.named(ids, Detail.REPORTED);
      site.log().warn(Failure.reason(e) + "\nGoing on without the steps.");
      return jobs;
    }
  }

  /** The attempts of the job, or of each component of a heterogeneous one. */
  private static List<List<Attempt>> components(NamedJobs named, JobId id) {
    List<List<Attempt>> components = new ArrayList<>();
    named.forEachPart(id, job -> components.add(job.attempts()));
    components.removeIf(List::isEmpty);
    components.sort(Comparator.comparingLong(attempts -> attempts.getLast().job().rawId()));
    return components.isEmpty() ? List.of(named.attempts(id)) : components;
  }

  private String job(
      List<Assessment> attempts,
      Optional<JobState> endInQueue,
      JobAdvisers advisers,
      Adviser adviser,
      boolean few) {
    Assessment last = attempts.getLast();
    Assessment job = few ? last.explained(site.metrics(), site.clock().instant()) : last;
    // A server that has just failed would cost a second timeout.
    Optional<String> idleSince =
        job.summary().isPresent()
            ? site.live().idleSince(job.attempt(), style.zone())
            : Optional.empty();
    Diagnosis diagnosis = diagnoses.of(job);
    if (few) {
      advisers.start(diagnosis);
    }
    return JobReport.text(
        new Page(style),
        diagnosis,
        attempts.subList(0, attempts.size() - 1),
        endInQueue,
        Notes.of(diagnosis, adviser),
        idleSince,
        page -> timeline(page, job),
        page -> script(page, job.job()));
  }

  private String array(
      NamedJobs named,
      JobId id,
      Effort effort,
      Consumer<JobRecord> noteWait,
      JobAdvisers advisers) {
    ArrayReport report = new ArrayReport(id, advisers.of(List.of()));
    assessments.forEach(
        sink -> named.forEachPart(id, sink.andThen(report::note).andThen(noteWait)),
        JobRecord::lastAttempt,
        effort,
        some -> some,
        some -> some.forEach(task -> report.add(diagnoses.of(task))));
    if (report.isEmpty()) {
      throw NamedJobs.unstarted(id, report.waits());
    }
    return report.text(new Page(style), this::script);
  }

  private JobAdvisers advisers() {
    return new JobAdvisers(site, source, assessments, diagnoses);
  }

  private void timeline(Page page, Assessment job) {
    try {
      if (style.timeline() && job.lacksSummaryAs(SummaryLookup.Cause.NOT_MONITORED)) {
        TimelineSection.without(page, "Slurm's own counts have no course over time.");
      } else if (style.timeline()) {
        TimelineSection.write(page, job.job(), site.prometheus());
      }
    } catch (Failure e) {
      TimelineSection.without(
          page, "Asking Prometheus failed: " + Failure.reason(e).replace('\n', ' '));
    }
  }

  private void script(Page page, Job job) {
    try {
      if (style.script()) {
        JobReport.script(page, source.script(job));
      }
    } catch (Failure e) {
      page.heading("Batch Script");
      page.paragraph("  ", Failure.reason(e), Colour.PLAIN);
    }
  }
}
