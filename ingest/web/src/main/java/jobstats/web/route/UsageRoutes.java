package jobstats.web.route;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import jobstats.core.accounting.JobScope;
import jobstats.core.fault.Failure;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.insight.usage.Capacity;
import jobstats.insight.usage.UsageJson;
import jobstats.insight.usage.UsageKey;
import jobstats.insight.usage.UsagePeriod;
import jobstats.insight.usage.UsageQuestion;
import jobstats.insight.usage.UsageReport;
import jobstats.insight.usage.UsageTally;
import jobstats.web.fault.Refusal;
import jobstats.web.http.Exchange;
import jobstats.web.http.Query;
import jobstats.web.http.Route;
import jobstats.web.index.Freshness;
import jobstats.web.index.UsageIndex;
import jobstats.web.index.UsageScope;
import jobstats.web.page.Filters;
import jobstats.web.page.UsagePage;
import jobstats.web.state.StateDirectory;

/** The usage of a period: the page, the figures, the report, and the whole index. */
public record UsageRoutes(
    Searches searches, UsageIndex index, Capacities capacities, StateDirectory scratch) {
  /** What a cluster or a partition could have given; empty if Slurm does not say. */
  public interface Capacities {
    Optional<Capacity> of(UsageScope scope, UsageTally tally);
  }

  public List<Route> routes() {
    return List.of(
        Route.get("/usage", Route.Audience.USER, searches.keepingForm(this::page)),
        Route.get("/api/v1/usage", Route.Audience.USER, this::json),
        Route.get("/api/v1/usage/sums", Route.Audience.USER, this::sums),
        Route.get("/api/v1/usage/report", Route.Audience.USER, this::report),
        Route.get("/api/v1/usage/export", Route.Audience.MANAGER, this::export));
  }

  private void page(Exchange exchange) {
    UsageScope scope = scope(exchange);
    UsageIndex.Answer answer =
        index.ask(scope, UsageQuestion.report(period(exchange), keys(exchange, scope), false));
    Query query =
        exchange.query("cluster", "user", "from", "to", "account", "partition", "by", "sort");
    exchange.page(
        "usage",
        new UsagePage(
            searches.filters(exchange),
            query,
            scope.cluster(),
            subject(exchange, scope),
            answer.tally(),
            answer.freshness(),
            capacity(answer)));
  }

  private void json(Exchange exchange) {
    UsageIndex.Answer answer = table(exchange);
    Fields head = head(answer);
    capacity(answer).ifPresent(capacity -> head.put("capacity", capacity.json()));
    exchange.text("application/json", UsageJson.answer(head.build(), answer.tally()));
  }

  private void sums(Exchange exchange) {
    UsageIndex.Answer answer = table(exchange);
    exchange.text("application/x-ndjson", UsageJson.sums(head(answer).build(), answer.tally()));
  }

  private UsageIndex.Answer table(Exchange exchange) {
    UsageScope scope = scope(exchange);
    return index.ask(scope, UsageQuestion.table(period(exchange), keys(exchange, scope)));
  }

  private void report(Exchange exchange) {
    UsageScope scope = scope(exchange);
    UsageIndex.Answer answer =
        index.ask(scope, UsageQuestion.report(period(exchange), keys(exchange, scope), true));
    if (!answer.freshness().isComplete()) {
      throw new Refusal(409, "the usage index is still being filled, so a report would lack jobs.");
    }
    if (answer.freshness().fault().isPresent()) {
      throw new Failure("the usage index is not current: " + answer.freshness().fault().get());
    }
    String html =
        new UsageReport(subject(exchange, scope), answer.tally(), capacity(answer)).html("");
    exchange.download(
        "usage.html", "text/html; charset=utf-8", new ByteArrayInputStream(html.getBytes(UTF_8)));
  }

  private void export(Exchange exchange) {
    String name = UUID.randomUUID() + ".parquet";
    try {
      index.export(scratch.path().resolve(name));
      exchange.download(
          "usage.parquet",
          "application/vnd.apache.parquet",
          Files.newInputStream(scratch.path().resolve(name)));
    } catch (IOException e) {
      throw Failure.of("cannot read the export", e);
    } finally {
      scratch.delete(name);
    }
  }

  private static Fields head(UsageIndex.Answer answer) {
    Freshness freshness = answer.freshness();
    Fields head =
        Json.object()
            .put("complete", Json.of(freshness.isComplete()))
            .put("progress", freshness.progress(), 2)
            .put("updated", freshness.updated())
            .put("zone", answer.tally().question().period().zone().getId())
            .put("everyone", Json.of(answer.scope().visibility().everyone()))
            .put("currency", answer.tally().config().currency());
    freshness.fault().ifPresent(fault -> head.put("caveat", fault));
    return head;
  }

  private Optional<Capacity> capacity(UsageIndex.Answer answer) {
    return answer.scope().isWhole() && answer.freshness().isComplete()
        ? capacities.of(answer.scope(), answer.tally())
        : Optional.empty();
  }

  /** All that the viewer sees, unless the arguments narrow it. */
  private UsageScope scope(Exchange exchange) {
    String cluster = searches.clusters().choose(exchange.argument("cluster"));
    return new UsageScope(
        cluster,
        exchange.viewer().visibility(cluster),
        Searches.scope(exchange, cluster, List.of()));
  }

  /** Without a filter, names what the viewer can see: their own jobs, or their accounts. */
  private static String subject(Exchange exchange, UsageScope scope) {
    JobScope named = scope.owners();
    if (named.users().isEmpty() && !scope.visibility().reachesOthers()) {
      named = named.withUsers(List.of(exchange.viewer().user().name()));
    } else if (named.isWhole() && !scope.visibility().everyone()) {
      named =
          new JobScope(List.of(), List.copyOf(scope.visibility().accounts()), named.partitions());
    }
    return UsageReport.subject(scope.cluster(), named);
  }

  /** {@code start} and {@code end}, in seconds, stand in for the dates. */
  private UsagePeriod period(Exchange exchange) {
    Filters filters = searches.filters(exchange);
    return Refusal.unless(
        () -> {
          UsagePeriod days = UsagePeriod.of(filters.from(), filters.to(), ZoneId.systemDefault());
          return new UsagePeriod(
              exchange.number("start", days.from(), 0, 1L << 36),
              exchange.number("end", days.until(), 0, 1L << 36),
              days.zone());
        });
  }

  private static List<UsageKey> keys(Exchange exchange, UsageScope scope) {
    boolean several = scope.visibility().reachesOthers() && scope.owners().users().size() != 1;
    return Refusal.unless(
        () -> UsageKey.parse(exchange.argument("by").orElse(several ? "user" : "account")));
  }
}
