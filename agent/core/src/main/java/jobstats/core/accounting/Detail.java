package jobstats.core.accounting;

import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a reader needs of a job besides its ids, times, state and nodes. Each can cost a repository
 * more, and what was not asked for may stay unknown.
 */
public enum Detail {
  /** The AdminComment. */
  SUMMARY,
  /** The user's name, the account, partition, job name and time limit. */
  OWNER,
  USER_ID,
  ALLOCATION,
  /** The name that exporters know it by. */
  CGROUP,
  QOS,
  /** The command that submitted it, and its directory. */
  SUBMISSION,
  /** What was asked for, and the comment. */
  REQUEST,
  ENDING,
  /** The sizes that a resized job had outside the query's span. */
  OUTER_SIZES,
  /** Slurm's own counts, for which every step is read. */
  COUNTS,
  /** The same, with the steps themselves. */
  STEPS;

  /** What finds a stored summary. */
  public static final Set<Detail> BRIEF = Set.of(SUMMARY);

  /** What the pipeline needs. */
  public static final Set<Detail> MEASURABLE = Set.of(SUMMARY, ALLOCATION, CGROUP);

  /** What a line of a list needs. */
  public static final Set<Detail> LISTED = Set.of(SUMMARY, ALLOCATION, OWNER);

  /** All that the job's own row says. */
  public static final Set<Detail> REPORTED =
      Set.copyOf(EnumSet.complementOf(EnumSet.of(OUTER_SIZES, COUNTS, STEPS)));

  public static Set<Detail> plus(Set<Detail> details, Detail... more) {
    return Stream.concat(details.stream(), Stream.of(more)).collect(Collectors.toSet());
  }
}
