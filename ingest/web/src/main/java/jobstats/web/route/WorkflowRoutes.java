package jobstats.web.route;

import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import jobstats.core.fault.Printable;
import jobstats.insight.advice.Cluster;
import jobstats.insight.advice.RunReader;
import jobstats.insight.advice.TaskAdvice;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.diagnosis.Diagnoses;
import jobstats.web.api.UsageApi;
import jobstats.web.fault.Refusal;
import jobstats.web.http.Exchange;
import jobstats.web.http.Route;
import jobstats.web.job.BulkJobs;
import jobstats.web.job.Jobs;
import jobstats.web.job.Search;
import jobstats.web.page.Filters;
import jobstats.web.page.PageScope;
import jobstats.web.page.WorkflowsPage;
import jobstats.web.page.WorkflowsPage.ToolFile;
import jobstats.web.state.SlowAnswer;
import jobstats.web.state.SlowAnswers;

/** Advice on workflows, and the files that give it to their managers. */
public final class WorkflowRoutes implements AutoCloseable {
  /** Each run stays in memory until all are read. */
  private static final long MOST_JOBS = 100_000;

  private final SlowAnswers<Search, WorkflowsPage.Shown> answers = new SlowAnswers<>(2);
  private final Searches searches;
  private final Jobs jobs;
  private final Assessments assessments;
  private final Diagnoses diagnoses;
  private final Function<String, Cluster> clusters;

  public WorkflowRoutes(
      Searches searches,
      Jobs jobs,
      Assessments assessments,
      Diagnoses diagnoses,
      Function<String, Cluster> clusters) {
    this.searches = searches;
    this.jobs = jobs;
    this.assessments = assessments;
    this.diagnoses = diagnoses;
    this.clusters = clusters;
  }

  public List<Route> routes() {
    return List.of(
        Route.get("/workflows", Route.Audience.USER, searches.keepingForm(this::page)),
        Route.get("/api/v1/workflows", Route.Audience.USER, UsageApi.WORKFLOWS, this::api));
  }

  @Override
  public void close() {
    answers.close();
  }

  private void api(Exchange exchange) {
    String format = exchange.argument("format").orElse("json");
    if (format.equals("json")) {
      exchange.json(read(exchange).json(WorkflowsPage.Shown::json));
      return;
    }
    ToolFile file =
        Stream.of(ToolFile.values())
            .filter(one -> one.key().equals(format))
            .findAny()
            .orElseThrow(
                () ->
                    Refusal.badRequest(
                        "format must be json, nextflow or snakemake, not "
                            + Printable.quoted(format)
                            + "."));
    WorkflowsPage.Shown shown =
        read(exchange)
            .unlessRefused()
            .orElseThrow(
                () -> new Refusal(503, "the jobs are being read. Ask again in a few seconds."));
    String text = shown.files().get(file);
    if (text == null) {
      throw shown.mixed().contains(file)
          ? Refusal.badRequest(
              "these tasks are of several users, and a configuration is for one. Choose with user.")
          : Refusal.notFound("none of these jobs is of a " + file.kind.noun() + ".");
    }
    exchange.download(
        file.fileName,
        "text/plain; charset=utf-8",
        new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)));
  }

  private void page(Exchange exchange) {
    Filters filters = searches.filters(exchange);
    PageScope scope = searches.onPage(exchange, searches.listed(exchange, filters));
    exchange.page(
        "workflows",
        new WorkflowsPage(
            filters, scope, scope.forApi(exchange.viewer(), filters), answer(scope.search())));
  }

  private SlowAnswer<WorkflowsPage.Shown> read(Exchange exchange) {
    Search search = searches.listed(exchange, searches.filters(exchange));
    boolean exact = exchange.argument("exact_account").isEmpty() || exchange.flag("exact_account");
    return answer(exact ? search : searches.withSubAccounts(search));
  }

  private SlowAnswer<WorkflowsPage.Shown> answer(Search search) {
    return answers.get(search, () -> advise(search));
  }

  private WorkflowsPage.Shown advise(Search search) {
    BulkJobs source =
        new BulkJobs(jobs.seen(search.cluster(), search.visibility()), MOST_JOBS, Set.of());
    return WorkflowsPage.Shown.of(
        TaskAdvice.of(
            search.query(),
            new RunReader(source, assessments, diagnoses),
            clusters.apply(search.cluster())));
  }
}
