package jobstats.web.page;

import jobstats.core.job.Job;

/** The addresses of one attempt of a job. */
public final class JobLinks {
  private JobLinks() {}

  public static String page(Job job) {
    return "/jobs/" + job.rawId() + attempt(job);
  }

  /** {@code part} is empty, or such as {@code /series}. */
  public static String api(Job job, String part) {
    return "/api/v1/jobs/" + job.rawId() + part + attempt(job);
  }

  private static String attempt(Job job) {
    return "?cluster=" + job.cluster() + "&start=" + job.start();
  }
}
