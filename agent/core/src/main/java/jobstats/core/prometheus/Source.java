package jobstats.core.prometheus;

import java.util.List;
import jobstats.core.job.Job;
import jobstats.core.series.Window;

/** One kind of query over jobs: what it costs, and how it is asked. */
public interface Source {
  /** About how many samples {@link #fetch} gets for these jobs over their whole time. */
  long samples(List<Job> jobs);

  /** About how long its query is, in characters. */
  int queryLength(List<Job> jobs);

  /** Asks for the jobs' samples in {@code window}, and passes them on only if all went well. */
  void fetch(List<Job> jobs, Window window);
}
