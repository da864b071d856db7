package jobstats.core.accounting;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobId;

/** The jobs that some ids name or lead. Of several jobs that had an id, the newest counts. */
public final class NamedJobs implements JobList {
  private final JobList jobs;
  private final Optional<String> cluster;

  /** The jobs that each id names, by the id's text, oldest first. */
  private final Map<String, List<JobRecord>> named = new HashMap<>();

  /** The newest job whose label starts with each id. */
  private final Map<String, JobRecord> led = new HashMap<>();

  private final Set<String> waitingArrays = new HashSet<>();

  public NamedJobs(JobList jobs, Collection<JobId> ids, Optional<String> cluster) {
    this.jobs = jobs;
    this.cluster = cluster;
    ids.forEach(id -> named.put(id.text(), new ArrayList<>()));
    jobs.forEach(this::note);
    named.values().forEach(uses -> uses.sort(Comparator.comparingLong(JobRecord::submitted)));
  }

  @Override
  public void forEach(Consumer<JobRecord> sink) {
    jobs.forEach(sink);
  }

  public boolean isArray(JobId id) {
    return prefixOfParts(id).filter(prefix -> prefix.endsWith("_")).isPresent();
  }

  /** Whether {@code id} stands for an array's tasks or a heterogeneous job's components. */
  public boolean hasParts(JobId id) {
    return prefixOfParts(id).isPresent();
  }

  /** Gives {@code sink} each task or component of {@code id}, or else the job that it names. */
  public void forEachPart(JobId id, Consumer<JobRecord> sink) {
    List<JobRecord> uses = named.getOrDefault(id.text(), List.of());
    Optional<String> prefix = prefixOfParts(id);
    if (prefix.isEmpty()) {
      uses.reversed().stream().limit(1).forEach(sink);
      return;
    }
    // An earlier array with this id has left its tasks too.
    long since = uses.size() > 1 ? uses.getLast().submitted() : 0;
    forEach(
        job -> {
          if (job.isCurrent() && job.label().startsWith(prefix.get()) && job.submitted() >= since) {
            sink.accept(job);
          }
        });
  }

  /** The attempts of the job that {@code id} names, oldest first; a failure if there is none. */
  public List<Attempt> attempts(JobId id) {
    List<JobRecord> uses = named.getOrDefault(id.text(), List.of());
    List<Attempt> attempts = uses.isEmpty() ? List.of() : uses.getLast().attempts();
    if (!attempts.isEmpty()) {
      return attempts;
    }
    // Pending tasks share one row, such as 7_[4-9].
    if (uses.isEmpty() && !waitingArrays.contains(JobId.leaderOf(id.text()))) {
      throw new Failure(
          "Slurm knows no job "
              + id
              + cluster.map(name -> " on " + name).orElse("")
              + " that you may see. Check the id, or name its cluster with -c.");
    }
    throw unstarted(id, uses.isEmpty() || !uses.getLast().hasEnded());
  }

  public static Failure unstarted(JobId id, boolean pending) {
    return new Failure(
        "job "
            + id
            + (pending ? " has not started yet" : " never started")
            + ", so it has used nothing.");
  }

  @Override
  public void close() {
    jobs.close();
  }

  /** Such as {@code 7_} or {@code 7+}. */
  private Optional<String> prefixOfParts(JobId id) {
    return Optional.ofNullable(led.get(id.text()))
        .map(JobRecord::label)
        .filter(label -> !label.equals(id.text()))
        .map(label -> label.substring(0, id.text().length() + 1));
  }

  private void note(JobRecord job) {
    Stream.of(job.label(), Long.toString(job.rawId()))
        .distinct()
        .flatMap(name -> Stream.ofNullable(named.get(name)))
        .forEach(uses -> uses.add(job));
    String leader = JobId.leaderOf(job.label());
    led.merge(leader, job, (old, next) -> next.submitted() >= old.submitted() ? next : old);
    if (job.label().startsWith("_[", leader.length())) {
      waitingArrays.add(leader);
    }
  }
}
