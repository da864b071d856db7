package jobstats.web.route;

import java.time.InstantSource;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobScope;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.job.JobState;
import jobstats.insight.usage.AccountTree;
import jobstats.insight.usage.UsageSelection;
import jobstats.web.fault.Refusal;
import jobstats.web.http.Exchange;
import jobstats.web.http.Problem;
import jobstats.web.http.Query;
import jobstats.web.identity.Viewer;
import jobstats.web.job.Clusters;
import jobstats.web.job.NameCheck;
import jobstats.web.job.Search;
import jobstats.web.page.Filters;
import jobstats.web.page.PageScope;
import jobstats.web.page.RefusedSearch;

/** Reads a search from a request's arguments. Days are those of the server's time zone. */
public record Searches(
    Clusters clusters, NameCheck names, Supplier<AccountTree> accounts, InstantSource clock) {
  private static final int USUAL_DAYS = 30;
  private static final List<String> ARGUMENTS =
      Stream.concat(Filters.FIELDS.stream().map(Map.Entry::getKey), Filters.KEPT.stream()).toList();

  /** A page that, if an argument is wrong, says so above its form as that was filled in. */
  Consumer<Exchange> keepingForm(Consumer<Exchange> page) {
    return refusing(page, _ -> Optional.empty());
  }

  /**
   * The same for a list of jobs, which also keeps its heading and its tabs, as of {@code whose}.
   */
  Consumer<Exchange> keepingForm(Consumer<Exchange> page, Function<Exchange, Search> whose) {
    return refusing(page, exchange -> scopeIfAllowed(exchange, whose));
  }

  private Consumer<Exchange> refusing(
      Consumer<Exchange> page, Function<Exchange, Optional<PageScope>> scope) {
    return exchange -> {
      try {
        page.accept(exchange);
      } catch (Refusal e) {
        LocalDate today = LocalDate.ofInstant(clock.instant(), ZoneId.systemDefault());
        Filters typed = filters(exchange, today.minusDays(USUAL_DAYS - 1), today);
        exchange
            .status(e.status())
            .page(
                "refused",
                new RefusedSearch(
                    typed, scope.apply(exchange), new Problem(e.status(), Failure.reason(e))));
      }
    };
  }

  public Filters filters(Exchange exchange) {
    LocalDate to =
        date(exchange, "to")
            .orElseGet(() -> LocalDate.ofInstant(clock.instant(), ZoneId.systemDefault()));
    LocalDate from = date(exchange, "from").orElse(to.minusDays(USUAL_DAYS - 1));
    if (from.isAfter(to)) {
      throw Refusal.badRequest("from must not be after to.");
    }
    return filters(exchange, from, to);
  }

  /** The jobs that {@code jobstats list} selects in these days. */
  Search listed(Exchange exchange, Filters filters) {
    return search(exchange, filters, states(exchange), exchange.argument("attempts").isPresent());
  }

  /** The attempts that ended in these days, and the running ones if they reach the present. */
  Search ended(Exchange exchange, Filters filters) {
    Set<JobState> states = states(exchange);
    boolean present =
        until(filters) == JobQuery.OPEN
            && midnight(filters.from()) <= clock.instant().getEpochSecond();
    Set<JobState> any =
        EnumSet.complementOf(
            EnumSet.of(JobState.PENDING, JobState.RESIZING, JobState.RUNAWAY, JobState.UNKNOWN));
    any.removeIf(state -> !state.isEnd() && !present);
    return search(exchange, filters, states.isEmpty() ? any : states, true);
  }

  Search running(Exchange exchange) {
    return search(exchange, JobQuery::running);
  }

  /** Of all users whom the viewer may see, unless the arguments name some. */
  Search runningOfAll(Exchange exchange) {
    return ofAll(exchange, running(exchange));
  }

  /** Unlike the API, a page takes an account for all its jobs, and those of its sub-accounts. */
  PageScope onPage(Exchange exchange, Search search) {
    boolean named = !search.query().scope().accounts().isEmpty();
    return PageScope.of(
        exchange.viewer(),
        named ? ofAll(exchange, search) : search,
        exchange.flag("exact_account"),
        named ? accounts.get() : AccountTree.UNKNOWN);
  }

  Search withSubAccounts(Search search) {
    UsageSelection selection =
        new UsageSelection(List.of(search.cluster()), search.query().scope(), false, 0);
    return search.withScope(selection.scopeOn(search.cluster(), accounts.get()));
  }

  private static Search ofAll(Exchange exchange, Search own) {
    return own.visibility().reachesOthers()
        ? own.withScope(scope(exchange, own.cluster(), List.of()))
        : own;
  }

  /** Whose jobs a refused page would have had, unless that is what was refused. */
  private Optional<PageScope> scopeIfAllowed(Exchange exchange, Function<Exchange, Search> search) {
    try {
      return Optional.of(onPage(exchange, search.apply(exchange)));
    } catch (Refusal _) {
      return Optional.empty();
    }
  }

  /** Of the {@code usual} users, unless the arguments name some; {@code *} is everyone. */
  static JobScope scope(Exchange exchange, String cluster, List<String> usual) {
    List<String> users = items(exchange, "user");
    if (!users.isEmpty()) {
      exchange.viewer().requireAllowed(cluster, users);
    }
    return new JobScope(
        users.isEmpty() ? usual : users.contains("*") ? List.of() : users,
        items(exchange, "account"),
        items(exchange, "partition"));
  }

  private Filters filters(Exchange exchange, LocalDate from, LocalDate to) {
    Query query = exchange.query(ARGUMENTS.toArray(String[]::new));
    List<String> asked =
        clusters.known(exchange.argument("cluster")).map(List::of).orElseGet(clusters::names);
    return new Filters(
        query,
        clusters.names(),
        from,
        to,
        found -> names.unknown(exchange.viewer(), asked, doubted(query, found)));
  }

  /** The names that a page's jobs do not prove to exist. */
  private static JobScope doubted(Query query, boolean found) {
    Function<String, List<String>> named =
        argument ->
            Optional.of(JobScope.items(query.get(argument)))
                .filter(items -> !found || items.size() > 1)
                .orElse(List.of());
    return new JobScope(named.apply("user"), named.apply("account"), named.apply("partition"));
  }

  private Search search(
      Exchange exchange, Filters filters, Set<JobState> states, boolean everyAttempt) {
    return search(
        exchange,
        scope ->
            new JobQuery(
                scope,
                Set.of(),
                Set.of(),
                states,
                midnight(filters.from()),
                until(filters),
                everyAttempt));
  }

  private Search search(Exchange exchange, Function<JobScope, JobQuery> query) {
    String cluster = clusters.choose(exchange.argument("cluster"));
    Viewer viewer = exchange.viewer();
    JobScope scope = scope(exchange, cluster, List.of(Long.toString(viewer.user().uid())));
    return new Search(
        cluster,
        viewer.visibility(cluster),
        query.apply(scope),
        exchange.argument("name").orElse(""));
  }

  private long until(Filters filters) {
    long end = midnight(filters.to().plusDays(1));
    return end > clock.instant().getEpochSecond() ? JobQuery.OPEN : end;
  }

  private static Set<JobState> states(Exchange exchange) {
    Set<JobState> states =
        Refusal.unless(
            () ->
                items(exchange, "state").stream().map(JobState::named).collect(Collectors.toSet()));
    if (states.contains(JobState.PENDING) || states.contains(JobState.RESIZING)) {
      throw Refusal.badRequest(
          "state must be one that a job runs or ends in, such as " + Filters.STATES + ".");
    }
    return states;
  }

  private static List<String> items(Exchange exchange, String argument) {
    if (exchange.arguments(argument).size() > 1) {
      throw Refusal.badRequest("give " + argument + " once, with commas between its values.");
    }
    return JobScope.items(exchange.argument(argument).orElse(""));
  }

  private static Optional<LocalDate> date(Exchange exchange, String name) {
    Optional<String> text = exchange.argument(name);
    try {
      return text.map(date -> LocalDate.parse(date.length() == 10 ? date : ""));
    } catch (DateTimeParseException _) {
      throw Refusal.badRequest(
          name
              + " must be a date such as 2026-01-31, not "
              + Printable.quoted(text.orElse(""))
              + ".");
    }
  }

  private static long midnight(LocalDate day) {
    return day.atStartOfDay(ZoneId.systemDefault()).toEpochSecond();
  }
}
