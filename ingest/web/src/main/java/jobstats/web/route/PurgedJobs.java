package jobstats.web.route;

import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import jobstats.core.job.JobId;
import jobstats.insight.usage.UsageFact;
import jobstats.insight.usage.UsageJob;
import jobstats.web.fault.Refusal;
import jobstats.web.http.Exchange;
import jobstats.web.http.Route;
import jobstats.web.index.UsageIndex;
import jobstats.web.job.Clusters;
import jobstats.web.page.PurgedJobPage;

/** Answers for a job that Slurm no longer has, with what the usage index knows of it. */
public record PurgedJobs(Clusters clusters, UsageIndex index) {
  /** The same routes, of which those of a job's page and figures turn to the index last. */
  public List<Route> behind(List<Route> routes) {
    return routes.stream()
        .map(
            route ->
                switch (route.path()) {
                  case "/jobs/{id}" ->
                      behind(route, (exchange, job) -> exchange.page("purged", job));
                  case "/api/v1/jobs/{id}" ->
                      behind(route, (exchange, job) -> exchange.json(job.json()));
                  default -> route;
                })
        .toList();
  }

  private Route behind(Route route, BiConsumer<Exchange, PurgedJobPage> answer) {
    return new Route(
        route.method(),
        route.path(),
        route.audience(),
        route.operation(),
        exchange -> {
          try {
            route.handler().accept(exchange);
          } catch (Refusal e) {
            if (e.status() != 404 || exchange.argument("after").isPresent()) {
              throw e;
            }
            answer.accept(exchange, find(exchange).orElseThrow(() -> e));
          }
        });
  }

  /** The attempt that began at {@code start}, else the newest. */
  private Optional<PurgedJobPage> find(Exchange exchange) {
    String cluster = clusters.choose(exchange.argument("cluster"));
    JobId id = Refusal.unless(() -> new JobId(exchange.pathPart("id")));
    long start = exchange.number("start", 0, 1, Long.MAX_VALUE);
    List<UsageFact> all = index.attemptsOf(cluster, id, exchange.viewer().visibility(cluster));
    return all.stream()
        .filter(attempt -> start == 0 || attempt.start() == start)
        .findFirst()
        .map(
            attempt ->
                new PurgedJobPage(
                    UsageJob.whole(attempt, index.config()),
                    all.stream().filter(other -> !other.equals(attempt)).toList(),
                    index.config()));
  }
}
