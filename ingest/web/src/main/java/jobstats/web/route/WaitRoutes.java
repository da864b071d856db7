package jobstats.web.route;

import java.util.List;
import jobstats.core.json.Json;
import jobstats.insight.advice.WaitRange;
import jobstats.web.fault.Refusal;
import jobstats.web.http.Exchange;
import jobstats.web.http.Route;
import jobstats.web.index.LikeJobs;
import jobstats.web.index.UsageIndex;
import jobstats.web.job.Clusters;

/** How long jobs of a size have waited lately. */
public record WaitRoutes(Clusters clusters, UsageIndex index) {
  public List<Route> routes() {
    return List.of(Route.get("/api/v1/waits", Route.Audience.USER, this::waits));
  }

  private void waits(Exchange exchange) {
    String cluster = clusters.choose(exchange.argument("cluster"));
    LikeJobs like =
        new LikeJobs(
            cluster,
            exchange
                .argument("partition")
                .orElseThrow(() -> Refusal.badRequest("give a partition.")),
            exchange.number("cpus", 1, 1, 1 << 24),
            exchange.number("gpus", 0, 0, 1 << 24),
            exchange.argument("gpu_type").orElse(""),
            exchange.number("memory_bytes", 0, 0, 1L << 59),
            60 * exchange.number("time_minutes", 0, 0, Integer.MAX_VALUE));
    exchange.json(
        index
            .waitsOf(like, exchange.viewer().visibility(cluster))
            .map(WaitRange::json)
            .orElseGet(Json::object)
            .build());
  }
}
