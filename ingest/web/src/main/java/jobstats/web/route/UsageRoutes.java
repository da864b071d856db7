package jobstats.web.route;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.fault.Spelling;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.insight.table.Column;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.AccountTree;
import jobstats.insight.usage.Capacity;
import jobstats.insight.usage.Caveats;
import jobstats.insight.usage.PoolChart;
import jobstats.insight.usage.UsageGroup;
import jobstats.insight.usage.UsageJson;
import jobstats.insight.usage.UsageKey;
import jobstats.insight.usage.UsageQuestion;
import jobstats.insight.usage.UsageQuestion.CapacityDetail;
import jobstats.insight.usage.UsageReport;
import jobstats.insight.usage.UsageSelection;
import jobstats.web.api.UsageApi;
import jobstats.web.fault.Refusal;
import jobstats.web.http.Exchange;
import jobstats.web.http.Route;
import jobstats.web.index.IndexAnswer;
import jobstats.web.index.JobRanking;
import jobstats.web.index.UsageIndex;
import jobstats.web.page.PageScope;
import jobstats.web.page.RankedJobs;
import jobstats.web.page.UsageJobsPage;
import jobstats.web.page.UsageLinks;
import jobstats.web.page.UsagePage;
import jobstats.web.state.StateDirectory;
import jobstats.web.usage.Capacities;
import jobstats.web.usage.VisibleUsage;

/** The usage of a period: the page, the figures, the report, and the whole index. */
public record UsageRoutes(
    Searches searches,
    Supplier<AccountTree> accounts,
    UsageIndex index,
    Capacities capacities,
    StateDirectory scratch) {
  public List<Route> routes() {
    return List.of(
        Route.get("/usage", Route.Audience.USER, searches.keepingForm(this::page)),
        Route.get("/usage/jobs", Route.Audience.USER, this::jobs),
        // A fault at these two is a page, where at the API's it is JSON.
        Route.get("/usage/report", Route.Audience.USER, this::report),
        Route.get("/usage/json", Route.Audience.USER, this::json),
        Route.get("/api/v1/usage", Route.Audience.USER, UsageApi.USAGE, this::json),
        Route.get("/api/v1/usage/capacity", Route.Audience.USER, UsageApi.CAPACITY, this::months),
        Route.get("/api/v1/usage/sums", Route.Audience.USER, UsageApi.SUMS, this::sums),
        Route.get("/api/v1/usage/report", Route.Audience.USER, UsageApi.REPORT, this::report),
        Route.get("/api/v1/usage/export", Route.Audience.MANAGER, UsageApi.EXPORT, this::export));
  }

  private void page(Exchange exchange) {
    UsageRequest request = request(exchange);
    JobRanking first = new JobRanking(UsageGroup.ALL, measure(exchange), 0, UsagePage.MOST_JOBS);
    IndexAnswer answer = index.ask(request.scopes(), request.page());
    exchange.page(
        "usage",
        new UsagePage(
            request.filters(),
            links(exchange, request),
            request.visible(),
            PageScope.everyone(exchange.viewer(), request.selection().clusters().getFirst()),
            answer,
            new RankedJobs(
                first.measure(),
                index.rank(request.scopes(), request.table(), first),
                answer.tally()),
            request.caveatsBelowForm(answer),
            capacity(request, answer)));
  }

  private void jobs(Exchange exchange) {
    UsageRequest request = request(exchange);
    UsageGroup group = group(exchange, request.table().keys());
    long number = exchange.number("page", 1, 1, UsageJobsPage.MOST_PAGES);
    // One more shows whether another page follows.
    JobRanking ranking =
        new JobRanking(
            group, measure(exchange), (number - 1) * UsageJobsPage.JOBS, UsageJobsPage.JOBS + 1);
    UsageQuestion question = request.of(group);
    IndexAnswer answer = index.ask(request.scopes(), question);
    exchange.page(
        "usageJobs",
        new UsageJobsPage(
            links(exchange, request),
            request.visible().subject(),
            group,
            number,
            new RankedJobs(
                ranking.measure(), index.rank(request.scopes(), question, ranking), answer.tally()),
            request.caveatsBelowTitle(answer)));
  }

  private void json(Exchange exchange) {
    UsageRequest request = request(exchange);
    IndexAnswer first =
        index.askPart(
            request.scopes(),
            request.withCapacity(request.table(), CapacityDetail.TOTAL),
            Optional.empty());
    exchange.streamJson(
        out -> {
          UsageJson.writeHead(head(request, first).build(), out);
          UsageJson.writeGroups(first.tally(), out);
          for (IndexAnswer part = first; part.next().isPresent(); ) {
            part = index.askPart(request.scopes(), request.table(), part.next());
            UsageJson.writeGroups(part.tally(), out);
          }
          IndexAnswer whole =
              first.next().isEmpty()
                  ? first
                  : index.ask(
                      request.scopes(),
                      request.withCapacity(request.total(), CapacityDetail.TOTAL));
          Fields tail = Json.object();
          capacity(request, whole).ifPresent(capacity -> capacity.putTotal(tail));
          UsageJson.writeTotal(whole.tally(), tail.build(), out);
        });
  }

  private void months(Exchange exchange) {
    UsageRequest request = request(exchange);
    if (!request.selection().owners().isWhole()) {
      throw Refusal.badRequest("the capacity is that of all jobs, so it takes no user or account.");
    }
    if (!request.isWhole()) {
      throw new Refusal(403, "the capacity needs everyone's jobs, which only managers see.");
    }
    IndexAnswer answer =
        index.ask(request.scopes(), request.total().withCapacity(CapacityDetail.MONTHLY));
    Capacity capacity = capacity(request, answer).orElseThrow();
    exchange.json(
        capacity
            .putTotal(head(request, answer))
            .put("partitions", capacity.months(UsageKey.PARTITION))
            .put("gpu_models", capacity.months(UsageKey.GPU_MODEL))
            .put("rule", PoolChart.RULE)
            .build());
  }

  /**
   * With {@code parts}, one part of a long table. {@code after} is a name, blanks and all. With
   * {@code capacity}, the head of a whole table has that in words.
   */
  private void sums(Exchange exchange) {
    UsageRequest request = request(exchange);
    boolean withCapacity = exchange.flag("capacity") && !exchange.flag("parts");
    IndexAnswer answer =
        exchange.flag("parts")
            ? index.askPart(
                request.scopes(), request.table(), exchange.arguments("after").stream().findFirst())
            : index.ask(
                request.scopes(),
                request.withCapacity(
                    request.table(), withCapacity ? CapacityDetail.TOTAL : CapacityDetail.NONE));
    Fields head = head(request, answer);
    if (withCapacity) {
      capacity(request, answer).ifPresent(capacity -> head.put("capacity", capacity.text().json()));
    }
    answer.next().ifPresent(next -> head.put("next", next));
    exchange.text("application/x-ndjson", UsageJson.sums(head.build(), answer.tally()));
  }

  private void report(Exchange exchange) {
    UsageRequest request = request(exchange);
    IndexAnswer answer = index.ask(request.scopes(), request.report());
    if (!answer.isFilled()) {
      throw new Refusal(
          409,
          "the usage index is still being filled, so a report would lack jobs. Try again later.");
    }
    UsageReport report =
        new UsageReport(
            request.visible().subject(),
            answer.tally(),
            capacity(request, answer),
            request.caveatsBelowTitle(answer));
    exchange.download(
        report.fileName(),
        "text/html; charset=utf-8",
        new ByteArrayInputStream(report.html("").getBytes(UTF_8)));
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

  private UsageRequest request(Exchange exchange) {
    return new UsageRequest(exchange, searches, accounts);
  }

  /** The figure that {@code sort} names. */
  private Optional<Column<Totals>> measure(Exchange exchange) {
    List<Column<Totals>> figures =
        index.config().columns().stream().filter(column -> !column.heading().isEmpty()).toList();
    List<String> names = figures.stream().map(Column::name).toList();
    Optional<String> sort = exchange.argument("sort");
    if (sort.isPresent() && !names.contains(sort.get())) {
      throw Refusal.badRequest(
          "usage cannot be sorted by "
              + Printable.quoted(sort.get())
              + ". "
              + Spelling.hint(sort.get(), names));
    }
    return sort.map(name -> UsageReport.headedInFull(figures.get(names.indexOf(name))));
  }

  /** Each {@code group} is the name for one key, blanks and all. */
  private static UsageGroup group(Exchange exchange, List<UsageKey> keys) {
    List<String> names = exchange.arguments("group");
    if (!names.isEmpty() && names.size() != keys.size()) {
      throw Refusal.badRequest("give group once for each key of by.");
    }
    return names.isEmpty() ? UsageGroup.ALL : new UsageGroup(keys, names);
  }

  private static UsageLinks links(Exchange exchange, UsageRequest request) {
    VisibleUsage visible = request.visible();
    return new UsageLinks(
        exchange
            .query(
                "cluster",
                "user",
                "from",
                "to",
                "start",
                "end",
                "zone",
                "account",
                "exact_account",
                "account_level",
                "partition",
                "by",
                "sort")
            .with(UsageLinks.SUBJECT, visible.dependsOnRights() ? visible.subject() : ""));
  }

  private static Fields head(UsageRequest request, IndexAnswer answer) {
    Caveats caveats = request.caveats(answer);
    Fields head =
        Json.object()
            .put("subject", request.visible().subject())
            .put("complete", Json.of(caveats.gaps().isEmpty()))
            .put("narrowed", Json.of(caveats.narrowing().isPresent()))
            .put("caveats", new Json.Arr(caveats.sentences().stream().map(Json::of).toList()))
            .put("filling", Json.of(!answer.isFilled()))
            .put("progress", answer.progress(), 2)
            .put("updated", answer.updated())
            .put("zone", answer.tally().question().period().zone().getId())
            .put("everyone", Json.of(request.scopes().getFirst().visibility().everyone()))
            .put("currency", answer.tally().config().currency());
    answer.tally().pricing().ifPresent(pricing -> head.put("pricing", pricing));
    answer.fault().ifPresent(fault -> head.put("caveat", fault));
    return head;
  }

  /** Empty unless the request is for all jobs. */
  private Optional<Capacity> capacity(UsageRequest request, IndexAnswer answer) {
    if (!request.isWhole()) {
      return Optional.empty();
    }
    UsageSelection selection = request.selection();
    return Optional.of(
        answer.gaps().isEmpty()
            ? capacities.of(selection.clusters(), selection.owners().partitions(), answer.tally())
            : Capacity.LACKS_JOBS);
  }
}
