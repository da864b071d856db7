package jobstats.web.route;

import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import jobstats.core.accounting.Detail;
import jobstats.core.json.Json;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.nodes.NodeDescription;
import jobstats.insight.nodes.NodeReport;
import jobstats.insight.nodes.NodeRuns;
import jobstats.insight.nodes.SuspectSearch;
import jobstats.insight.workload.Workloads;
import jobstats.web.api.UsageApi;
import jobstats.web.fault.Refusal;
import jobstats.web.http.Exchange;
import jobstats.web.http.Route;
import jobstats.web.identity.Visibility;
import jobstats.web.job.BulkJobs;
import jobstats.web.job.Jobs;
import jobstats.web.job.Search;
import jobstats.web.page.Filters;
import jobstats.web.page.NodesPage;
import jobstats.web.state.SlowAnswers;

/** For managers: the nodes on which jobs are slow or fail. */
public final class NodeRoutes implements AutoCloseable {
  private static final int MOST_DAYS = 366;

  /** Every manager sees all jobs, and so they share their answers. */
  private record Key(String cluster, long from, long until) {}

  private final SlowAnswers<Key, NodeReport> answers = new SlowAnswers<>(1);
  private final Searches searches;
  private final Jobs jobs;
  private final Assessments assessments;
  private final Workloads workloads;

  public NodeRoutes(Searches searches, Jobs jobs, Assessments assessments, Workloads workloads) {
    this.searches = searches;
    this.jobs = jobs;
    this.assessments = assessments;
    this.workloads = workloads;
  }

  public List<Route> routes() {
    return List.of(
        Route.get(
            "/nodes",
            Route.Audience.MANAGER,
            searches.keepingForm(exchange -> exchange.page("suspects", read(exchange)))),
        Route.get(
            "/api/v1/nodes",
            Route.Audience.MANAGER,
            UsageApi.NODES,
            exchange -> exchange.json(read(exchange).answer().json(NodeRoutes::json))));
  }

  @Override
  public void close() {
    answers.close();
  }

  private static Json.Obj json(NodeReport report) {
    return Json.object()
        .put("nodes", report.json())
        .put("notes", Json.array(report.notes().stream().map(Json::of)))
        .build();
  }

  private NodesPage read(Exchange exchange) {
    Filters filters = searches.filters(exchange);
    Search search = searches.listed(exchange, filters);
    Key key = new Key(search.cluster(), search.query().from(), search.query().until());
    if (key.from() >= now()) {
      throw Refusal.badRequest("from must not be in the future.");
    }
    if (!filters.from().plusDays(MOST_DAYS).isAfter(filters.to())) {
      throw Refusal.badRequest("nodes are compared over at most " + MOST_DAYS + " days.");
    }
    return new NodesPage(filters, answers.get(key, () -> search(key, search.visibility())));
  }

  private NodeReport search(Key key, Visibility visibility) {
    // NodeRuns bounds its own memory.
    BulkJobs source =
        new BulkJobs(
            jobs.seen(key.cluster(), visibility),
            Long.MAX_VALUE,
            assessments.prometheus().config().isOff() ? Set.of(Detail.COUNTS) : Set.of());
    return SuspectSearch.of(
        new NodeRuns(key.from(), Math.min(key.until(), now()))
            .read(source, assessments, workloads, _ -> {}),
        NodeDescription.ask(assessments.slurm(), Optional.of(key.cluster()), assessments.log()),
        ZoneId.systemDefault());
  }

  private long now() {
    return searches.clock().instant().getEpochSecond();
  }
}
