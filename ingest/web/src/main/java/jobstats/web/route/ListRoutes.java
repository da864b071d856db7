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
import jobstats.insight.totals.Totals;
import jobstats.web.api.JobApi;
import jobstats.web.fault.Refusal;
import jobstats.web.http.Exchange;
import jobstats.web.http.Query;
import jobstats.web.http.Route;
import jobstats.web.job.JobOrder;
import jobstats.web.job.Jobs;
import jobstats.web.job.Search;
import jobstats.web.job.Slice;
import jobstats.web.page.Filters;
import jobstats.web.page.JobColumns;
import jobstats.web.page.JobLinks;
import jobstats.web.page.JobsPage;
import jobstats.web.page.PageScope;
import jobstats.web.review.JobJson;
import jobstats.web.review.LiveBoard;
import jobstats.web.state.SlowResults;
import jobstats.web.usage.SearchCounter;
import jobstats.web.usage.SearchSorter;

/** The list of jobs. */
public record ListRoutes(
    Searches searches,
    Jobs jobs,
    Assessments assessments,
    Diagnoses diagnoses,
    SearchCounter counter,
    SearchSorter sorter,
    LiveBoard board) {
  private static final int PAGE = 50;
  private static final int LONGEST_PAGE = 1000;

  public List<Route> routes() {
    return List.of(
        Route.get("/", Route.Audience.ANYONE, exchange -> exchange.redirect("/jobs")),
        Route.get(
            "/jobs", Route.Audience.USER, searches.keepingForm(this::page, searches::running)),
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
    PageScope scope = searches.onPage(exchange, searches.listed(exchange, filters));
    Optional<JobOrder> order = order(exchange).map(JobOrder::onPage);
    // Asked first, the totals are added up while a sort is waited for.
    Optional<SlowResults.Dated<Totals>> totals = counter.of(scope.search());
    Slice slice = slice(exchange, scope.search(), order, PAGE);
    List<Assessment> shown = assessments.of(slice.jobs(), Effort.STORED);
    Query query = filters.query();
    Optional<Query> previous =
        exchange
            .argument("after")
            .map(
                _ ->
                    slice
                        .previous()
                        .get()
                        .map(place -> after(query, place, slice.skipped() - PAGE))
                        .orElse(query));
    exchange.page(
        "jobs",
        new JobsPage(
            filters,
            scope,
            new JobColumns(query, order),
            shown,
            diagnoses,
            board.of(shown.stream().map(Assessment::attempt).toList()),
            totals,
            slice,
            previous,
            slice.next().map(place -> after(query, place, slice.skipped() + PAGE))));
  }

  private static Query after(Query query, String place, long skipped) {
    return query.with("after", place).with("skipped", Long.toString(Math.max(1, skipped)));
  }

  private void json(Exchange exchange) {
    Slice slice =
        slice(
            exchange,
            searches.ended(exchange, searches.filters(exchange)),
            order(exchange),
            (int) exchange.number("limit", PAGE, 1, LONGEST_PAGE));
    Fields answer =
        Json.object()
            .put("jobs", Json.objects(assessments.of(slice.jobs(), Effort.STORED), JobJson::brief));
    slice.next().ifPresent(place -> answer.put("next", place));
    if (slice.sorting().isPresent()) {
      slice
          .sorting()
          .get()
          .json(ranking -> Json.object().put("truncated", Json.of(ranking.isCut())).build())
          .members()
          .forEach(answer::put);
    }
    exchange.json(answer.build());
  }

  private Slice slice(Exchange exchange, Search search, Optional<JobOrder> order, int limit) {
    Optional<String> after = exchange.argument("after");
    return order.isPresent()
        ? Slice.sorted(jobs, search, sorter.of(search, order.get()), after, limit)
        : Slice.newest(
            jobs, search, after, exchange.number("skipped", 0, 0, Long.MAX_VALUE), limit);
  }

  /** Empty for the usual order, which Slurm's indexes have. */
  private static Optional<JobOrder> order(Exchange exchange) {
    boolean reverse = exchange.flag("reverse");
    return exchange
        .argument("sort")
        .map(name -> JobOrder.named(name, reverse))
        .or(() -> Optional.of(JobOrder.OLDEST_FIRST).filter(_ -> reverse));
  }
}
