package jobstats.web.route;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import jobstats.core.accounting.JobRecord;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;
import jobstats.core.json.Json;
import jobstats.web.api.JobApi;
import jobstats.web.fault.Refusal;
import jobstats.web.http.Exchange;
import jobstats.web.http.Route;
import jobstats.web.job.Tags;
import jobstats.web.job.VisibleJob;
import jobstats.web.page.JobLinks;
import jobstats.web.page.JobPage;
import jobstats.web.plot.EmptyPlot;
import jobstats.web.plot.Plot;
import jobstats.web.plot.Plots;
import jobstats.web.review.JobJson;
import jobstats.web.review.Review;
import jobstats.web.review.Reviewer;

/** One job: its page, its figures and its plots. */
public record JobRoutes(
    JobLookup lookup,
    PurgedJobs purged,
    Reviewer reviewer,
    Plots plots,
    Tags tags,
    WaitRoutes waits,
    Duration samplingPeriod) {
  public List<Route> routes() {
    return List.of(
        Route.get("/jobs/{id}", Route.Audience.USER, this::page),
        Route.get("/api/v1/jobs/{id}", Route.Audience.USER, JobApi.JOB, this::json),
        Route.get("/api/v1/jobs/{id}/series", Route.Audience.USER, JobApi.SERIES, this::series));
  }

  private void page(Exchange exchange) {
    long after = exchange.number("after", 0, 1, Long.MAX_VALUE);
    if (after > 0) {
      goOn(exchange, lookup.attempt(exchange, after));
    } else if (exchange.argument("start").isPresent()) {
      show(exchange, lookup.find(exchange));
    } else {
      (exchange.flag("parts") ? Optional.<VisibleJob>empty() : lookup.present(exchange))
          .ifPresentOrElse(
              entry -> show(exchange, entry),
              () -> exchange.page("waiting", waits.page(exchange, lookup.id(exchange))));
    }
  }

  /** To the attempt after {@code entry}, or to where the job stands without one. */
  private void goOn(Exchange exchange, VisibleJob entry) {
    Optional<JobRecord> whole = entry.whole();
    Optional<Job> next =
        whole.stream()
            .flatMap(job -> job.attempts().stream())
            .map(Attempt::job)
            .filter(job -> job.start() > entry.job().start())
            .findFirst();
    if (next.isPresent()) {
      exchange.redirect(JobLinks.page(next.get()));
    } else if (entry.goesOn() && whole.filter(JobRecord::isCurrent).isPresent()) {
      exchange.page("waiting", waits.page(exchange, new JobId(entry.job().label())));
    } else {
      throw Refusal.notFound("the job has no later attempt.");
    }
  }

  private void show(Exchange exchange, VisibleJob entry) {
    Review review = reviewer.of(entry);
    exchange.page(
        "job",
        new JobPage(
            review,
            plots.exist(),
            samplingPeriod.toSeconds(),
            entry.goesOn(),
            plots.exist() && reviewer.hasExpired(review.job()),
            tags.of(entry)));
  }

  private void json(Exchange exchange) {
    VisibleJob entry = lookup.find(exchange);
    exchange.json(JobJson.whole(reviewer.of(entry)).put("phases", phases(entry)).build());
  }

  private void series(Exchange exchange) {
    VisibleJob entry = purged.find(exchange);
    Job job = entry.job();
    long from = exchange.number("from", job.start(), 0, Long.MAX_VALUE);
    long to = exchange.number("to", job.end(), from, Long.MAX_VALUE);
    List<String> keys = exchange.argument("plot").map(List::of).orElse(Plots.keys(job));
    if (!Plots.keys(job).containsAll(keys)) {
      throw Refusal.badRequest("plot must be one of " + Plots.keys(job) + ".");
    }
    Optional<String> node = exchange.argument("node");
    List<Plot> found = plots.plots(job, keys, from, to, node);
    exchange.json(
        Json.object()
            .put("job_id", job.label())
            .put("from", Math.max(from, job.start()))
            .put("to", Math.min(to, job.end()))
            .put("phases", phases(entry))
            .put("plots", Json.array(found.stream().map(Plot::json)))
            .put(
                "empty",
                Json.objects(plots.empty(job, keys, from, to, node, found), EmptyPlot::json))
            .build());
  }

  private Json phases(VisibleJob entry) {
    return Json.objects(
        tags.of(entry),
        phase ->
            Json.object()
                .put("name", phase.name())
                .put("start", phase.start().toEpochMilli() / 1000.0, 3)
                .put("stop", phase.stop().toEpochMilli() / 1000.0, 3));
  }
}
