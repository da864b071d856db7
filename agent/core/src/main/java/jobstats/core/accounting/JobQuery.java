package jobstats.core.accounting;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;

/**
 * Which jobs to read. An empty set allows all.
 *
 * <p>Without states, a job matches if it waited or ran at some time in the span. With states, it
 * must have ended that way in the span. Running, suspended and pending mean at some time in the
 * span, or now if the span is open.
 *
 * @param ids each also stands for the tasks or components that it leads
 * @param from in seconds since 1970
 * @param until the first second after the span, or {@link #OPEN}
 * @param everyAttempt or else only the last that matches of each job
 */
public record JobQuery(
    JobScope scope,
    Set<JobId> ids,
    Set<String> names,
    Set<JobState> states,
    long from,
    long until,
    boolean everyAttempt) {
  public static final long OPEN = Long.MAX_VALUE;

  /** sacct gets them as one argument, for which Linux allows 128 KiB. */
  public static final int MAX_IDS = 5000;

  /**
   * From 200 ids on, MariaDB and MySQL go by their statistics ({@code eq_range_index_dive_limit}).
   * As most jobs have the same array id, 0, they then read the whole job table for each call.
   */
  private static final int INDEXED_IDS = 190;

  /**
   * The ids in lists for one query each, which slurmdbd can answer from its indexes. Tasks such as
   * {@code 7_3} go by themselves, as one among plain ids makes it read the whole table too.
   */
  public static Stream<List<JobId>> batches(Supplier<Stream<JobId>> ids) {
    Predicate<JobId> task = id -> id.text().contains("_");
    return Stream.concat(
        ids.get().filter(task.negate()).gather(Gatherers.windowFixed(INDEXED_IDS)),
        ids.get().filter(task).gather(Gatherers.windowFixed(INDEXED_IDS)));
  }

  /** Every attempt, however old. */
  public static JobQuery of(JobScope scope) {
    return new JobQuery(scope, Set.of(), Set.of(), Set.of(), 0, OPEN, true);
  }

  /** The jobs that have started and not ended. */
  public static JobQuery running(JobScope scope) {
    return of(scope).inStates(Set.of(JobState.RUNNING, JobState.SUSPENDED));
  }

  public JobQuery withScope(JobScope other) {
    return new JobQuery(other, ids, names, states, from, until, everyAttempt);
  }

  public JobQuery withIds(Collection<JobId> some) {
    return new JobQuery(scope, new LinkedHashSet<>(some), names, states, from, until, everyAttempt);
  }

  public JobQuery named(Set<String> some) {
    return new JobQuery(scope, ids, some, states, from, until, everyAttempt);
  }

  public JobQuery inStates(Set<JobState> some) {
    return new JobQuery(scope, ids, names, some, from, until, everyAttempt);
  }

  public JobQuery between(long start, long end) {
    return new JobQuery(scope, ids, names, states, start, end, everyAttempt);
  }

  public JobQuery since(long start) {
    return between(start, OPEN);
  }

  /** Those of its states that mean now. */
  public Set<JobState> presentStates() {
    return states.stream()
        .filter(state -> until == OPEN && !state.isEnd())
        .collect(Collectors.toSet());
  }

  /**
   * The attempts that it selects of a job that was found. A repository also gives the earlier rows
   * of resized jobs, which are left alone where the job ended in another state.
   */
  public List<Attempt> attempts(JobRecord job) {
    List<Attempt> all = job.attempts();
    if (!states.isEmpty() && !states.contains(JobState.RESIZING)) {
      all = all.stream().filter(attempt -> attempt.state() != JobState.RESIZING).toList();
    }
    return everyAttempt || all.size() < 2 ? all : List.of(all.getLast());
  }
}
