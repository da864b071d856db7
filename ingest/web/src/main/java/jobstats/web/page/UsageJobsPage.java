package jobstats.web.page;

import jobstats.insight.usage.Caveats;
import jobstats.insight.usage.UsageGroup;

/**
 * A page of the jobs behind a period's usage.
 *
 * @param number of the page, from 1
 * @param found its jobs, and the first of the next page if there is one
 */
public record UsageJobsPage(
    UsageLinks links,
    String subject,
    UsageGroup group,
    long number,
    RankedJobs found,
    Caveats caveats) {
  public static final int JOBS = 50;

  /** The index sorts all jobs up to the page's last in memory. */
  public static final int MOST_PAGES = 200;

  public RankedJobs shown() {
    return found.with(found.jobs().stream().limit(JOBS).toList());
  }

  public boolean hasMore() {
    return found.jobs().size() > JOBS;
  }

  /** Such as {@code 51–100}. */
  public String position() {
    long skipped = (number - 1) * JOBS;
    return Show.count(skipped + 1) + "–" + Show.count(skipped + shown().jobs().size());
  }

  public String link(long page) {
    return links.jobs(group, page);
  }

  public String rankedBy(String figure) {
    return links.with("sort", figure).jobs(group, 1);
  }
}
