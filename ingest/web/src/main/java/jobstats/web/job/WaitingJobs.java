package jobstats.web.job;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import jobstats.core.accounting.JobRecord;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;
import jobstats.core.slurm.QueueEntry;
import jobstats.core.slurm.QueueQueries;
import jobstats.core.slurm.Slurm;
import jobstats.insight.waiting.QueueVisibility;
import jobstats.insight.waiting.WhyWaiting;
import jobstats.web.identity.Viewer;
import jobstats.web.identity.Visibility;

/** Asks the controller why a job waits, and keeps to what a {@link Viewer} may see. */
public final class WaitingJobs {
  /** Open pages ask every few seconds, and limits change slowly. */
  private static final Duration KEPT = Duration.ofSeconds(30);

  private record Answer(String text, Instant until) {}

  private record Seen(Visibility visibility) implements QueueVisibility {
    @Override
    public boolean everyone() {
      return visibility.everyone();
    }

    @Override
    public boolean user(long uid) {
      return everyone() || uid == visibility.uid();
    }

    @Override
    public boolean account(String name) {
      return everyone() || visibility.accounts().contains(name.toLowerCase(Locale.ROOT));
    }
  }

  private final Jobs jobs;
  private final Slurm slurm;
  private final InstantSource clock;
  private final Map<List<String>, Answer> answers = new ConcurrentHashMap<>();

  public WaitingJobs(Jobs jobs, Slurm slurm, InstantSource clock) {
    this.jobs = jobs;
    this.slurm = slurm;
    this.clock = clock;
  }

  /** Empty unless the job waits or runs. Another's job is as unknown as none. */
  public Optional<WhyWaiting> find(Viewer viewer, String cluster, JobId id) {
    return why(id, queries(cluster), new Seen(viewer.visibility(cluster)));
  }

  /** From accounting and the controller together. Empty if neither knows the job. */
  public Optional<JobStanding> standing(Viewer viewer, String cluster, JobId id) {
    Seen seen = new Seen(viewer.visibility(cluster));
    SqlParts accounting = new SqlParts(jobs, cluster, seen.visibility());
    Optional<JobRecord> own = accounting.own(id);
    QueueQueries queries = queries(cluster);
    List<QueueEntry> family;
    try {
      family =
          queries.jobs(id.text()).stream()
              .filter(job -> seen.job(job.uid(), job.account()))
              .toList();
    } catch (Failure _) {
      return own.flatMap(job -> recordedAlone(id, job, accounting.of(id, job.submitted())));
    }
    // Without a row of its own, any rows that match are those of an older job with this id.
    List<JobPart> recorded = own.map(job -> accounting.of(id, job.submitted())).orElse(List.of());
    List<JobPart> all = JobPart.merged(recorded, family);
    List<JobPart> parts = named(id, all);
    boolean ofArray =
        id.text().contains("_")
            && Stream.concat(all.stream().map(JobPart::label), own.map(JobRecord::label).stream())
                .anyMatch(label -> label.startsWith(JobId.leaderOf(id.text()) + "_"));
    Optional<WhyWaiting> why = why(id, queries, seen);
    return why.map(WhyWaiting::job)
        .map(JobStanding.Heading::of)
        .or(() -> own.map(JobStanding.Heading::of))
        .or(() -> family.stream().findFirst().map(JobStanding.Heading::of))
        .filter(_ -> ofArray || !parts.isEmpty())
        .map(heading -> new JobStanding(id, heading, parts, why, true));
  }

  /**
   * Whether, by accounting alone, the id stands for more than the attempt that it finds: for a
   * later job that has not started, or for an array that is not over.
   */
  public boolean outlives(Viewer viewer, JobId id, Job found) {
    boolean array = found.label().startsWith(id + "_");
    SqlParts accounting = new SqlParts(jobs, found.cluster(), viewer.visibility(found.cluster()));
    return accounting
        .own(id)
        .filter(
            job ->
                (!job.hasStarted() && job.submitted() > found.end())
                    || (array
                        && !accounting.of(id, job.submitted()).stream().allMatch(JobPart::isOver)))
        .isPresent();
  }

  private static Optional<JobStanding> recordedAlone(JobId id, JobRecord job, List<JobPart> all) {
    List<JobPart> parts = named(id, all);
    boolean over = parts.stream().allMatch(JobPart::isOver);
    return Optional.of(
            new JobStanding(id, JobStanding.Heading.of(job), parts, Optional.empty(), over))
        .filter(_ -> !parts.isEmpty());
  }

  /** A task's own row counts for more than a range that still holds it. */
  private static List<JobPart> named(JobId id, List<JobPart> all) {
    return JobId.leaderOf(id.text()).equals(id.text())
        ? all
        : all.stream()
            .filter(part -> part.tasks().includes(id))
            .sorted(Comparator.comparing(JobPart::isRange))
            .limit(1)
            .toList();
  }

  private Optional<WhyWaiting> why(JobId id, QueueQueries queries, Seen seen) {
    return WhyWaiting.ask(
        id, queries, seen, clock.instant().getEpochSecond(), ZoneId.systemDefault());
  }

  private QueueQueries queries(String cluster) {
    return new QueueQueries(this::run, QueueQueries.remote(slurm, Optional.of(cluster)));
  }

  private String run(List<String> command) {
    if (command.getFirst().equals("squeue")) {
      return QueueQueries.run(slurm, command);
    }
    Instant now = clock.instant();
    answers.values().removeIf(old -> old.until().isBefore(now));
    Answer answer = answers.get(command);
    if (answer == null) {
      answer = new Answer(QueueQueries.run(slurm, command), now.plus(KEPT));
      answers.put(command, answer);
    }
    return answer.text();
  }
}
