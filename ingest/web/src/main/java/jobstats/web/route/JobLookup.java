package jobstats.web.route;

import java.util.OptionalLong;
import jobstats.core.job.JobId;
import jobstats.web.fault.Refusal;
import jobstats.web.http.Exchange;
import jobstats.web.job.Clusters;
import jobstats.web.job.Jobs;
import jobstats.web.job.VisibleJob;

/** Finds the job that a request names, if its sender may see it. */
public record JobLookup(Jobs jobs, Clusters clusters) {
  /** The job of the path's {@code {id}}. */
  VisibleJob find(Exchange exchange) {
    return find(exchange, exchange.pathPart("id"));
  }

  VisibleJob find(Exchange exchange, String id) {
    long start = exchange.number("start", 0, 1, Long.MAX_VALUE);
    return jobs.find(
        exchange.viewer(),
        cluster(exchange),
        Refusal.unless(() -> new JobId(id)),
        start == 0 ? OptionalLong.empty() : OptionalLong.of(start));
  }

  String cluster(Exchange exchange) {
    return clusters.choose(exchange.argument("cluster"));
  }
}
