package jobstats.web.route;

import java.util.List;
import java.util.Optional;
import jobstats.core.fault.Failure;
import jobstats.core.job.JobId;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.insight.advice.SimilarJobs;
import jobstats.insight.advice.WaitRange;
import jobstats.insight.waiting.RecentWaits;
import jobstats.insight.waiting.WhyWaiting;
import jobstats.web.api.JobApi;
import jobstats.web.api.UsageApi;
import jobstats.web.fault.Refusal;
import jobstats.web.http.Exchange;
import jobstats.web.http.Route;
import jobstats.web.index.LikeJobs;
import jobstats.web.index.UsageIndex;
import jobstats.web.job.JobStanding;
import jobstats.web.job.Jobs;
import jobstats.web.page.WaitingPage;

/** Why a job waits, and how long jobs of a size have waited lately. */
public record WaitRoutes(JobLookup lookup, PurgedJobs purged, UsageIndex index) {
  public List<Route> routes() {
    return List.of(
        Route.get("/api/v1/waits", Route.Audience.USER, UsageApi.WAITS, this::waits),
        Route.get("/api/v1/jobs/{id}/waiting", Route.Audience.USER, JobApi.WAITING, this::why));
  }

  WaitingPage page(Exchange exchange, JobId id) {
    JobStanding job = lookup.standing(exchange, id);
    if (job.parts().isEmpty() && purged.hasRunSince(exchange, id, job.heading().submitted())) {
      // Slurm purges an array task by task. PurgedJobs answers for this one.
      throw Jobs.unknown(lookup.cluster(exchange), id);
    }
    return new WaitingPage(
        lookup.cluster(exchange),
        job,
        job.why().filter(WhyWaiting::waits).flatMap(why -> recentWaits(exchange, why)));
  }

  private void why(Exchange exchange) {
    Optional<WhyWaiting> why = lookup.askQueue(exchange, exchange.pathPart("id"));
    if (why.filter(WhyWaiting::waits).isEmpty()) {
      JobId id =
          why.map(WhyWaiting::id).orElseGet(() -> new JobId(purged.find(exchange).job().label()));
      throw new Refusal(409, "job " + id + " does not wait.");
    }
    Fields fields = why.orElseThrow().json().put("cluster", lookup.cluster(exchange));
    recentWaits(exchange, why.orElseThrow())
        .flatMap(RecentWaits::range)
        .ifPresent(range -> fields.put("similar_waits", range.json()));
    exchange.json(fields.build());
  }

  private Optional<RecentWaits> recentWaits(Exchange exchange, WhyWaiting why) {
    String cluster = lookup.cluster(exchange);
    try {
      return why.similar()
          .flatMap(
              like ->
                  index
                      .waitsOf(new LikeJobs(cluster, like), exchange.viewer().visibility(cluster))
                      .map(range -> RecentWaits.ofAllUsers(like, range)));
    } catch (Failure _) {
      // The reason is whole without the index, which may be busy.
      return Optional.empty();
    }
  }

  private void waits(Exchange exchange) {
    String cluster = lookup.cluster(exchange);
    LikeJobs like =
        new LikeJobs(
            cluster,
            new SimilarJobs(
                exchange
                    .argument("partition")
                    .orElseThrow(() -> Refusal.badRequest("give a partition.")),
                exchange.number("cpus", 1, 1, 1 << 24),
                exchange.number("gpus", 0, 0, 1 << 24),
                exchange.argument("gpu_type").orElse(""),
                exchange.number("memory_bytes", 0, 0, 1L << 59),
                60 * exchange.number("time_minutes", 0, 0, Integer.MAX_VALUE)));
    exchange.json(
        index
            .waitsOf(like, exchange.viewer().visibility(cluster))
            .map(WaitRange::json)
            .orElseGet(Json::object)
            .build());
  }
}
