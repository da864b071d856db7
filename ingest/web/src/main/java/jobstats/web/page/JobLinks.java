package jobstats.web.page;

import jobstats.core.job.Job;
import jobstats.core.job.JobId;

/** The addresses of one attempt of a job. */
public final class JobLinks {
  private JobLinks() {}

  public static String page(Job job) {
    return page(job.cluster(), job.rawId(), job.start());
  }

  /** Its newest attempt, or the page on which it waits. */
  public static String page(String cluster, JobId id) {
    return "/jobs/" + id.text().replace("+", "%2B") + "?cluster=" + cluster;
  }

  /** The attempt that follows this one, which may not have started. */
  public static String next(Job job) {
    return page(job.cluster(), JobId.of(job.rawId())) + "&after=" + job.start();
  }

  public static String bundle(Job job) {
    return "/jobs/" + job.rawId() + "/bundle" + attempt(job.cluster(), job.start());
  }

  public static String compare(Job job) {
    return "/jobs/" + job.rawId() + "/compare" + attempt(job.cluster(), job.start());
  }

  static String page(String cluster, long rawId, long start) {
    return "/jobs/" + rawId + attempt(cluster, start);
  }

  /** {@code part} is empty, or such as {@code /series}. */
  public static String api(Job job, String part) {
    return "/api/v1/jobs/" + job.rawId() + part + attempt(job.cluster(), job.start());
  }

  private static String attempt(String cluster, long start) {
    return "?cluster=" + cluster + "&start=" + start;
  }
}
