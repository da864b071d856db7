package jobstats.web.page;

import java.time.LocalDate;
import java.util.List;
import jobstats.core.job.JobState;
import jobstats.web.http.Query;

/** The search form as it was filled in, with the dates that were taken if it had none. */
public record Filters(Query query, List<String> clusters, LocalDate from, LocalDate to) {
  public static final List<JobState> STATES =
      List.of(
          JobState.RUNNING,
          JobState.COMPLETED,
          JobState.FAILED,
          JobState.CANCELLED,
          JobState.TIMEOUT,
          JobState.OUT_OF_MEMORY,
          JobState.NODE_FAIL,
          JobState.PREEMPTED,
          JobState.REQUEUED);
}
