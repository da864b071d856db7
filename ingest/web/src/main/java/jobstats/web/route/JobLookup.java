package jobstats.web.route;

import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;
import jobstats.insight.waiting.WhyWaiting;
import jobstats.web.fault.Refusal;
import jobstats.web.http.Exchange;
import jobstats.web.job.Clusters;
import jobstats.web.job.Jobs;
import jobstats.web.job.RunningJobs;
import jobstats.web.job.VisibleJob;
import jobstats.web.job.WaitingJobs;

/** Finds the job that a request names, if its sender may see it. */
public record JobLookup(Jobs jobs, Clusters clusters, RunningJobs controller, WaitingJobs queue) {
  /** The job of the path's {@code {id}}. */
  VisibleJob find(Exchange exchange) {
    return find(exchange, exchange.pathPart("id"));
  }

  VisibleJob find(Exchange exchange, String id) {
    long start = exchange.number("start", 0, 1, Long.MAX_VALUE);
    return jobs.find(
        exchange.viewer(),
        cluster(exchange),
        parse(id),
        start == 0 ? OptionalLong.empty() : OptionalLong.of(start));
  }

  /** The newest attempt of a job other than the one that the request is about. */
  VisibleJob newest(Exchange exchange, String id) {
    return jobs.find(exchange.viewer(), cluster(exchange), parse(id), OptionalLong.empty());
  }

  /** The first attempt that began after {@code start}, if one has. */
  Optional<Job> after(Exchange exchange, long start) {
    VisibleJob newest = find(exchange);
    return Stream.concat(newest.earlier().stream(), Stream.of(newest.attempt()))
        .map(Attempt::job)
        .filter(job -> job.start() > start)
        .findFirst();
  }

  /** Empty also if the controller does not answer. */
  Optional<WhyWaiting> waiting(Exchange exchange, String id) {
    try {
      return askQueue(exchange, id);
    } catch (Refusal _) {
      return Optional.empty();
    }
  }

  Optional<WhyWaiting> askQueue(Exchange exchange, String id) {
    JobId job = parse(id);
    String cluster = cluster(exchange);
    try {
      return queue.find(exchange.viewer(), cluster, job);
    } catch (Failure _) {
      throw new Refusal(
          503, "Slurm's controller does not answer, and only it knows why a job waits.");
    }
  }

  String cluster(Exchange exchange) {
    return clusters.choose(exchange.argument("cluster"));
  }

  private static JobId parse(String id) {
    return Refusal.unless(() -> new JobId(id));
  }
}
