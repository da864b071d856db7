package jobstats.web.job;

import java.util.List;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.web.identity.Visibility;

/**
 * An attempt that a viewer may see.
 *
 * @param earlier the job's attempts before it, oldest first; not looked for in a list
 * @param goesOn whether another attempt follows, or is to; neither is that
 */
public record VisibleJob(
    Attempt attempt,
    List<Attempt> earlier,
    boolean goesOn,
    long uid,
    Cursor place,
    Visibility sight) {
  public Job job() {
    return attempt.job();
  }
}
