package jobstats.web.job;

import java.util.Optional;
import java.util.OptionalLong;
import jobstats.core.job.JobState;
import jobstats.web.identity.Visibility;

/**
 * Which jobs to list.
 *
 * @param uid empty for those of everyone in sight
 * @param from in seconds since 1970
 * @param until the first second after the time
 * @param name part of the job's name
 */
public record Search(
    String cluster,
    Visibility sight,
    OptionalLong uid,
    Rule rule,
    long from,
    long until,
    Optional<JobState> state,
    Optional<String> account,
    Optional<String> partition,
    Optional<String> name) {
  /** Which attempts belong to a time. */
  public enum Rule {
    /** Those that ended in it, and the running ones if it reaches the present. */
    ENDED,
    /** Those that ran in it, as in {@code jobstats list -D}. */
    RAN,
    /** The last of each job that ran in it, as in {@code jobstats list}. */
    RAN_LAST,
    /** Those that run now, whatever the time. */
    RUNNING
  }

  boolean hasRunning(long now) {
    return rule == Rule.RUNNING || (from <= now && (rule != Rule.ENDED || now < until));
  }

  /** Its ended jobs did so before this. */
  long lastEnd() {
    return switch (rule) {
      case ENDED -> until;
      case RAN, RAN_LAST -> Long.MAX_VALUE;
      case RUNNING -> 0;
    };
  }
}
