package jobstats.web.route;

import java.util.List;
import java.util.Optional;
import jobstats.core.job.JobId;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.assessment.Effort;
import jobstats.insight.diagnosis.Diagnoses;
import jobstats.web.api.JobApi;
import jobstats.web.fault.Refusal;
import jobstats.web.http.Exchange;
import jobstats.web.http.Query;
import jobstats.web.http.Route;
import jobstats.web.job.Cursor;
import jobstats.web.job.Jobs;
import jobstats.web.job.Search;
import jobstats.web.page.Filters;
import jobstats.web.page.JobLinks;
import jobstats.web.page.JobsPage;
import jobstats.web.review.JobJson;
import jobstats.web.review.LiveBoard;
import jobstats.web.usage.SearchCounter;

/** The list of jobs. */
public record ListRoutes(
    Searches searches,
    Jobs jobs,
    Assessments assessments,
    Diagnoses diagnoses,
    SearchCounter counter,
    LiveBoard board) {
  private static final int PAGE = 50;
  private static final int LONGEST_PAGE = 1000;

  private record Found(List<Assessment> jobs, Optional<Cursor> first, Optional<Cursor> next) {}

  public List<Route> routes() {
    return List.of(
        Route.get("/", Route.Audience.ANYONE, exchange -> exchange.redirect("/jobs")),
        Route.get("/jobs", Route.Audience.USER, searches.keepingForm(this::page)),
        Route.get("/api/v1/jobs", Route.Audience.USER, JobApi.LIST, this::json));
  }

  private void page(Exchange exchange) {
    Optional<JobId> id = exchange.argument("id").map(text -> Refusal.unless(() -> new JobId(text)));
    if (id.isPresent()) {
      exchange.redirect(
          JobLinks.page(searches.clusters().choose(exchange.argument("cluster")), id.get()));
      return;
    }
    Filters filters = searches.filters(exchange);
    Search search = searches.listed(exchange, filters);
    Found found = find(exchange, search, PAGE);
    long skipped = exchange.number("skipped", 0, 0, Long.MAX_VALUE);
    Query query = filters.query();
    Optional<Query> previous =
        exchange
            .argument("after")
            .map(
                _ ->
                    found
                        .first()
                        .flatMap(first -> jobs.before(search, first, PAGE))
                        .map(place -> after(query, place, skipped - PAGE))
                        .orElse(query));
    exchange.page(
        "jobs",
        new JobsPage(
            filters,
            found.jobs(),
            diagnoses,
            board.of(found.jobs().stream().map(Assessment::attempt).toList()),
            counter.of(search),
            skipped,
            previous,
            found.next().map(place -> after(query, place, skipped + PAGE))));
  }

  private static Query after(Query query, Cursor place, long skipped) {
    return query.with("after", place.text()).with("skipped", Long.toString(Math.max(1, skipped)));
  }

  private void json(Exchange exchange) {
    Found found =
        find(
            exchange,
            searches.ended(exchange, searches.filters(exchange)),
            (int) exchange.number("limit", PAGE, 1, LONGEST_PAGE));
    Fields answer = Json.object().put("jobs", Json.objects(found.jobs(), JobJson::brief));
    found.next().ifPresent(cursor -> answer.put("next", cursor.text()));
    exchange.json(answer.build());
  }

  private Found find(Exchange exchange, Search search, int limit) {
    List<Jobs.Listed> entries =
        jobs.list(search, exchange.argument("after").map(Cursor::parse), limit + 1);
    return new Found(
        assessments.of(
            entries.stream().limit(limit).map(Jobs.Listed::attempt).toList(), Effort.STORED),
        entries.stream().findFirst().map(Jobs.Listed::place),
        entries.size() > limit ? Optional.of(entries.get(limit - 1).place()) : Optional.empty());
  }
}
