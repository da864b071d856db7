package jobstats.core.pipeline;

import java.util.List;
import java.util.Map;
import jobstats.core.job.Job;
import jobstats.core.json.Json;

/** One more top-level key of a summary, which the summary can do without. */
public interface Supplement {
  String key();

  /** The key's value for each job that has one. An interrupt means that nobody waits any more. */
  Map<Job, Json> values(List<Job> jobs);
}
