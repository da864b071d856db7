package jobstats.web.route;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.insight.live.LiveView;
import jobstats.web.api.JobApi;
import jobstats.web.http.Exchange;
import jobstats.web.http.Route;
import jobstats.web.page.Filters;
import jobstats.web.page.TopPage;
import jobstats.web.review.JobJson;
import jobstats.web.review.LiveBoard;

/** What running jobs do now. */
public record TopRoutes(Searches searches, LiveBoard board) {
  private static final long MOST_MINUTES = 366 * 24 * 60;

  public List<Route> routes() {
    return List.of(
        Route.get("/top", Route.Audience.USER, searches.keepingForm(this::page)),
        Route.get("/api/v1/top", Route.Audience.USER, JobApi.TOP, this::json));
  }

  private void page(Exchange exchange) {
    exchange.page("top", read(exchange));
  }

  private void json(Exchange exchange) {
    TopPage page = read(exchange);
    Fields answer =
        Json.object()
            .put("jobs", Json.objects(page.jobs(), JobJson::now))
            .put("measuring", Json.of(page.snapshot().isEmpty()));
    page.fault().ifPresent(fault -> answer.put("caveat", fault));
    exchange.json(answer.build());
  }

  private TopPage read(Exchange exchange) {
    Filters filters = searches.filters(exchange);
    Optional<LiveView.Snapshot> snapshot =
        board.of(
            searches.running(exchange),
            Duration.ofMinutes(exchange.number("idle_minutes", 0, 0, MOST_MINUTES)));
    return new TopPage(filters, snapshot, snapshot.isEmpty() ? 1 : board.refreshSeconds());
  }
}
