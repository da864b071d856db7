package jobstats.web.route;

import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import jobstats.core.job.JobId;
import jobstats.insight.usage.UsageFact;
import jobstats.insight.usage.UsageJob;
import jobstats.web.fault.Refusal;
import jobstats.web.http.Exchange;
import jobstats.web.http.Route;
import jobstats.web.index.UsageIndex;
import jobstats.web.job.VisibleJob;
import jobstats.web.page.PurgedJobPage;

/** Answers for a job that Slurm no longer has, with what the usage index knows of it. */
public record PurgedJobs(JobLookup lookup, UsageIndex index) {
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

  /** As {@link JobLookup#find}, for a use that takes more than the index has. */
  VisibleJob find(Exchange exchange) {
    return unlessPurged(
        exchange, exchange.pathPart("id"), start(exchange), () -> lookup.find(exchange));
  }

  /** Likewise for {@link JobLookup#newest}. */
  VisibleJob newest(Exchange exchange, String id) {
    return unlessPurged(exchange, id, 0, () -> lookup.newest(exchange, id));
  }

  boolean hasRunSince(Exchange exchange, JobId id, long time) {
    return attempts(exchange, id).stream().anyMatch(attempt -> attempt.start() >= time);
  }

  private VisibleJob unlessPurged(
      Exchange exchange, String id, long start, Supplier<VisibleJob> search) {
    try {
      return search.get();
    } catch (Refusal e) {
      if (e.status() != 404) {
        throw e;
      }
      throw attempt(exchange, Refusal.unless(() -> new JobId(id)), start)
          .map(
              _ ->
                  new Refusal(
                      410,
                      "Slurm's accounting no longer has job "
                          + id
                          + ". Its page has what the usage index keeps, which is too little for a"
                          + " comparison, a bundle or plots."))
          .orElseGet(() -> exchange.viewer().unlessUnconfirmed(e));
    }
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
            answer.accept(
                exchange,
                page(
                    exchange,
                    attempt(exchange, lookup.id(exchange), start(exchange))
                        .orElseThrow(() -> exchange.viewer().unlessUnconfirmed(e))));
          }
        });
  }

  /**
   * The attempt that began at {@code start}, else the newest. An array's own id may be that of a
   * task which never ran.
   */
  private Optional<UsageFact> attempt(Exchange exchange, JobId id, long start) {
    return attempts(exchange, id).stream()
        .filter(attempt -> start == 0 || attempt.start() == start)
        .findFirst()
        .or(() -> start == 0 ? parts(exchange, id).stream().findFirst() : Optional.empty());
  }

  private PurgedJobPage page(Exchange exchange, UsageFact attempt) {
    String leader = JobId.leaderOf(attempt.label());
    return new PurgedJobPage(
        UsageJob.whole(attempt, index.config()),
        attempts(exchange, JobId.of(attempt.rawId())).stream()
            .filter(other -> !other.equals(attempt))
            .toList(),
        leader.equals(attempt.label()) ? List.of() : parts(exchange, new JobId(leader)),
        index.config());
  }

  private List<UsageFact> attempts(Exchange exchange, JobId id) {
    String cluster = lookup.cluster(exchange);
    return index.attemptsOf(cluster, id, exchange.viewer().visibility(cluster));
  }

  private List<UsageFact> parts(Exchange exchange, JobId leader) {
    String cluster = lookup.cluster(exchange);
    return index.partsOf(
        cluster, leader, exchange.viewer().visibility(cluster), PurgedJobPage.MOST_PARTS + 1);
  }

  private static long start(Exchange exchange) {
    return exchange.number("start", 0, 1, Long.MAX_VALUE);
  }
}
