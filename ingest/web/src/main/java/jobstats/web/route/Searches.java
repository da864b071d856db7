package jobstats.web.route;

import java.time.InstantSource;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.job.JobState;
import jobstats.web.fault.Refusal;
import jobstats.web.http.Exchange;
import jobstats.web.http.Problem;
import jobstats.web.identity.Passwd;
import jobstats.web.job.Clusters;
import jobstats.web.job.Search;
import jobstats.web.page.Filters;
import jobstats.web.page.RefusedSearch;

/** Reads a search from a request's arguments. Days are those of the server's time zone. */
public record Searches(Clusters clusters, Passwd passwd, InstantSource clock) {
  private static final int USUAL_DAYS = 30;
  private static final List<String> ARGUMENTS =
      List.of(
          "cluster",
          "user",
          "from",
          "to",
          "state",
          "account",
          "partition",
          "name",
          "attempts",
          "idle_minutes",
          "by");

  /** A page that, if an argument is wrong, says so above its form as that was filled in. */
  Consumer<Exchange> keepingForm(Consumer<Exchange> page) {
    return exchange -> {
      try {
        page.accept(exchange);
      } catch (Refusal e) {
        LocalDate today = LocalDate.ofInstant(clock.instant(), ZoneId.systemDefault());
        Filters typed =
            new Filters(
                exchange.query(ARGUMENTS.toArray(String[]::new)),
                clusters.names(),
                today.minusDays(USUAL_DAYS - 1),
                today);
        exchange
            .status(e.status())
            .page("refused", new RefusedSearch(typed, new Problem(e.status(), Failure.reason(e))));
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
    return new Filters(
        exchange.query(ARGUMENTS.toArray(String[]::new)), clusters.names(), from, to);
  }

  /** Of the viewer's own jobs, unless a user is named; {@code *} is everyone in sight. */
  public Search search(Exchange exchange, Filters filters, Search.Rule rule) {
    String cluster = clusters.choose(exchange.argument("cluster"));
    OptionalLong uid =
        exchange
            .argument("user")
            .map(this::uid)
            .orElse(OptionalLong.of(exchange.viewer().user().uid()));
    return new Search(
        cluster,
        exchange.viewer().admit(cluster, uid),
        uid,
        rule,
        midnight(filters.from()),
        midnight(filters.to().plusDays(1)),
        exchange.argument("state").map(Searches::state),
        exchange.argument("account"),
        exchange.argument("partition"),
        exchange.argument("name"));
  }

  private OptionalLong uid(String user) {
    if (user.equals("*")) {
      return OptionalLong.empty();
    }
    return OptionalLong.of(
        user.matches("\\d{1,10}")
            ? Long.parseLong(user)
            : passwd
                .named(user)
                .orElseThrow(
                    () -> Refusal.notFound("there is no user " + Printable.quoted(user) + "."))
                .uid());
  }

  private static JobState state(String text) {
    String problem =
        "state must be one of " + Filters.STATES + ", not " + Printable.quoted(text) + ".";
    return Filters.STATES.stream()
        .filter(state -> state.name().equalsIgnoreCase(text))
        .findFirst()
        .orElseThrow(() -> Refusal.badRequest(problem));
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
