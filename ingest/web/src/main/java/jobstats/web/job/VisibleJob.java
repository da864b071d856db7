package jobstats.web.job;

import java.util.List;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;

/**
 * An attempt that a viewer may see.
 *
 * @param earlier the job's attempts before it, oldest first; not looked for in a list
 */
public record VisibleJob(Attempt attempt, List<Attempt> earlier, long uid, Cursor place) {
  public Job job() {
    return attempt.job();
  }
}
