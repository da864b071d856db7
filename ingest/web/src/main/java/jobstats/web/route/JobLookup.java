package jobstats.web.route;

import java.util.Optional;
import java.util.OptionalLong;
import jobstats.core.fault.Failure;
import jobstats.core.job.JobId;
import jobstats.insight.waiting.WhyWaiting;
import jobstats.web.fault.Refusal;
import jobstats.web.http.Exchange;
import jobstats.web.job.Clusters;
import jobstats.web.job.JobStanding;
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
    return find(exchange, parse(id), start == 0 ? OptionalLong.empty() : OptionalLong.of(start));
  }

  /** The newest attempt of a job other than the one that the request is about. */
  VisibleJob newest(Exchange exchange, String id) {
    return find(exchange, parse(id), OptionalLong.empty());
  }

  /** The attempt of the path's {@code {id}} that began at {@code start}. */
  VisibleJob attempt(Exchange exchange, long start) {
    return find(exchange, id(exchange), OptionalLong.of(start));
  }

  /** The newest attempt of the path's {@code {id}}, unless the id now stands for more than that. */
  Optional<VisibleJob> present(Exchange exchange) {
    JobId id = id(exchange);
    return jobs.attempt(exchange.viewer(), cluster(exchange), id, OptionalLong.empty())
        .filter(found -> !queue.outlives(exchange.viewer(), id, found.job()));
  }

  JobStanding standing(Exchange exchange, JobId id) {
    String cluster = cluster(exchange);
    return queue
        .standing(exchange.viewer(), cluster, id)
        .orElseThrow(() -> Jobs.unknown(cluster, id));
  }

  JobId id(Exchange exchange) {
    return parse(exchange.pathPart("id"));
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

  private VisibleJob find(Exchange exchange, JobId id, OptionalLong start) {
    String cluster = cluster(exchange);
    try {
      return jobs.find(exchange.viewer(), cluster, id, start);
    } catch (Refusal e) {
      // A task has no row of its own until it starts.
      if (e.status() != 404 || start.isPresent() || !id.text().contains("_")) {
        throw e;
      }
      throw queue.standing(exchange.viewer(), cluster, id).map(JobLookup::withoutRow).orElse(e);
    }
  }

  private static Refusal withoutRow(JobStanding task) {
    if (task.parts().isEmpty()) {
      return Refusal.notFound(task.noRecord());
    }
    String reason =
        switch (task.parts().getFirst().state()) {
          case PENDING -> "has not started";
          case CANCELLED -> "was cancelled before it started";
          default -> "has no start in Slurm's accounting";
        };
    return new Refusal(409, "job " + task.id() + " " + reason + ", so it has no data.");
  }

  private static JobId parse(String id) {
    return Refusal.unless(() -> new JobId(id));
  }
}
