package jobstats.web.job;

import java.util.Optional;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.job.JobDetails;
import jobstats.core.js1.Js1;
import jobstats.core.json.Json;

/**
 * A job that a viewer may see.
 *
 * @param stored its summary, if one is stored
 */
public record VisibleJob(JobDetails details, long uid, Optional<Js1> stored, Cursor place) {
  public Job job() {
    return details.job();
  }

  /** The stored document; none for a marker, or for a comment that is damaged. */
  public Optional<Json.Obj> document() {
    try {
      return stored.filter(js1 -> !js1.isMarker()).map(Js1::document);
    } catch (Failure _) {
      return Optional.empty();
    }
  }
}
