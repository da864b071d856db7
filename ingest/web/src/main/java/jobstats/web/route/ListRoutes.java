package jobstats.web.route;

import java.util.List;
import java.util.Optional;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.assessment.Effort;
import jobstats.web.http.Exchange;
import jobstats.web.http.Route;
import jobstats.web.job.Cursor;
import jobstats.web.job.Jobs;
import jobstats.web.job.Search;
import jobstats.web.job.VisibleJob;
import jobstats.web.page.Filters;
import jobstats.web.page.JobsPage;
import jobstats.web.page.UsagePage;
import jobstats.web.usage.LiveBoard;
import jobstats.web.usage.SearchCounter;
import jobstats.web.usage.UsageJson;

/** Many jobs: the list, and the managers' totals. */
public record ListRoutes(
    Searches searches, Jobs jobs, Assessments assessments, SearchCounter counter, LiveBoard board) {
  private static final int PAGE = 50;
  private static final int LONGEST_PAGE = 1000;

  private record Found(List<Assessment> jobs, Optional<Cursor> next) {}

  public List<Route> routes() {
    return List.of(
        Route.get("/", Route.Audience.ANYONE, exchange -> exchange.redirect("/jobs")),
        Route.get("/jobs", Route.Audience.USER, this::page),
        Route.get("/api/v1/jobs", Route.Audience.USER, this::json),
        Route.get("/usage", Route.Audience.MANAGER, this::usage));
  }

  private void page(Exchange exchange) {
    Filters filters = searches.filters(exchange);
    Search search = searches.search(exchange, filters, Optional.empty());
    Found found = find(exchange, search, PAGE);
    exchange.page(
        "jobs",
        new JobsPage(
            filters,
            found.jobs(),
            board.of(found.jobs().stream().map(Assessment::attempt).toList()),
            counter.of(exchange.viewer(), search),
            found.next().map(cursor -> filters.query().with("after", cursor.text())),
            exchange.argument("after").isEmpty()));
  }

  private void json(Exchange exchange) {
    Found found =
        find(
            exchange,
            searches.search(exchange, searches.filters(exchange), Optional.empty()),
            (int) exchange.number("limit", PAGE, 1, LONGEST_PAGE));
    Fields answer = Json.object().put("jobs", Json.objects(found.jobs(), UsageJson::brief));
    found.next().ifPresent(cursor -> answer.put("next", cursor.text()));
    exchange.json(answer.build());
  }

  private void usage(Exchange exchange) {
    Filters filters = searches.filters(exchange);
    exchange.page(
        "usage",
        new UsagePage(
            filters,
            counter.of(exchange.viewer(), searches.search(exchange, filters, Optional.of("*")))));
  }

  private Found find(Exchange exchange, Search search, int limit) {
    List<VisibleJob> entries =
        jobs.list(
            exchange.viewer(), search, exchange.argument("after").map(Cursor::parse), limit + 1);
    return new Found(
        assessments.of(
            entries.stream().limit(limit).map(VisibleJob::attempt).toList(), Effort.STORED),
        entries.size() > limit ? Optional.of(entries.get(limit - 1).place()) : Optional.empty());
  }
}
