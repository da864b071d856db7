package jobstats.web.route;

import java.time.Duration;
import java.util.List;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.insight.live.JobNow;
import jobstats.web.api.JobApi;
import jobstats.web.fault.Outage;
import jobstats.web.http.Exchange;
import jobstats.web.http.Route;
import jobstats.web.job.Search;
import jobstats.web.page.PageScope;
import jobstats.web.page.TopPage;
import jobstats.web.review.JobJson;
import jobstats.web.review.LiveBoard;
import jobstats.web.review.LiveReading;

/** What running jobs do now. */
public record TopRoutes(Searches searches, LiveBoard board) {
  private static final long MOST_MINUTES = 366 * 24 * 60;

  public List<Route> routes() {
    return List.of(
        Route.get(
            "/top", Route.Audience.USER, searches.keepingForm(this::page, searches::runningOfAll)),
        Route.get("/api/v1/top", Route.Audience.USER, JobApi.TOP, this::json));
  }

  /** Unlike the API, the page begins with all the jobs for which its viewer answers. */
  private void page(Exchange exchange) {
    PageScope scope = searches.onPage(exchange, searches.runningOfAll(exchange));
    LiveReading reading = read(exchange, scope.search());
    exchange.page(
        "top",
        new TopPage(
            searches.filters(exchange),
            scope,
            reading,
            reading.working() ? 1 : board.refreshSeconds()));
  }

  private void json(Exchange exchange) {
    LiveReading reading = read(exchange, searches.running(exchange));
    List<JobNow> jobs =
        JobNow.ranked(reading.jobs(), exchange.argument("idle_minutes").isPresent());
    Fields answer =
        Json.object()
            .put("jobs", Json.objects(jobs, JobJson::now))
            .put("measuring", Json.of(reading.working()));
    reading.snapshot().ifPresent(_ -> answer.put("age_seconds", reading.seconds()));
    reading.fault().ifPresent(fault -> answer.put("caveat", Outage.words(fault)));
    exchange.json(answer.build());
  }

  private LiveReading read(Exchange exchange, Search running) {
    return board.of(
        running, Duration.ofMinutes(exchange.number("idle_minutes", 0, 0, MOST_MINUTES)));
  }
}
