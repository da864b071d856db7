package jobstats.web.route;

import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import jobstats.core.job.JobId;
import jobstats.core.json.Json;
import jobstats.web.api.JobApi;
import jobstats.web.fault.Refusal;
import jobstats.web.http.Exchange;
import jobstats.web.http.Route;
import jobstats.web.job.RunningJobs;
import jobstats.web.job.Tags;

/** Takes a running job's word that one of its phases starts or stops. */
public record TagRoutes(JobLookup lookup, RunningJobs running, Tags tags, InstantSource clock) {
  public List<Route> routes() {
    return List.of(
        Route.post("/api/v1/jobs/{id}/tags", Route.Audience.SHELL, JobApi.TAGS, this::mark));
  }

  private void mark(Exchange exchange) {
    Instant now = clock.instant();
    String name = exchange.argument("name").orElse("");
    Tags.Owner job =
        running.own(
            exchange.viewer(),
            lookup.cluster(exchange),
            Refusal.unless(() -> new JobId(exchange.pathPart("id"))));
    switch (exchange.argument("mark").orElse("")) {
      case "start" -> tags.start(job, name, now);
      case "stop" -> tags.stop(job, name, now);
      default -> throw Refusal.badRequest("mark must be start or stop.");
    }
    exchange.json(Json.object().build());
  }
}
