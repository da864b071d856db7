package jobstats.web.route;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jobstats.core.accounting.JobScope;
import jobstats.core.fault.Printable;
import jobstats.insight.usage.AccountTree;
import jobstats.insight.usage.Caveats;
import jobstats.insight.usage.UsageGroup;
import jobstats.insight.usage.UsageKey;
import jobstats.insight.usage.UsagePeriod;
import jobstats.insight.usage.UsageQuestion;
import jobstats.insight.usage.UsageSelection;
import jobstats.web.fault.Refusal;
import jobstats.web.http.Exchange;
import jobstats.web.index.IndexAnswer;
import jobstats.web.index.UsageScope;
import jobstats.web.page.Filters;
import jobstats.web.page.UsageLinks;
import jobstats.web.usage.VisibleUsage;

/** What a request asks of usage, and how much of that its viewer may see. */
final class UsageRequest {

  private final Filters filters;
  private final UsageSelection selection;
  private final AccountTree tree;
  private final VisibleUsage visible;
  private final List<UsageScope> scopes;
  private final UsagePeriod period;
  private final List<UsageKey> keys;

  /** Without one, the answer is meant to be all that the viewer sees. */
  private final boolean namesOwners;

  UsageRequest(Exchange exchange, Searches searches, Supplier<AccountTree> accounts) {

    List<String> clusters = searches.clusters().chooseSeveral(exchange.argument("cluster"));
    JobScope owners = Searches.scope(exchange, clusters.getFirst(), List.of());
    selection =
        new UsageSelection(
            clusters,
            owners,
            exchange.flag("exact_account"),
            (int) exchange.number("account_level", 0, 1, UsageSelection.DEEPEST_LEVEL));
    tree =
        selection.needsTree() || !owners.accounts().isEmpty()
            ? accounts.get()
            : AccountTree.UNKNOWN;
    visible = new VisibleUsage(exchange.viewer(), selection, tree);
    exchange.arguments(UsageLinks.SUBJECT).forEach(visible::requireSubject);
    scopes = visible.scopes();
    namesOwners = exchange.argument("user").isPresent() || namesAccounts();
    filters = searches.filters(exchange);
    period = period(exchange, filters);
    boolean several =
        !visible.isOwn() && owners.users().size() != 1 && selection.accountLevel() == 0;
    keys =
        Refusal.unless(
            () -> UsageKey.parse(exchange.argument("by").orElse(several ? "user" : "account")));
  }

  List<UsageScope> scopes() {
    return scopes;
  }

  /** Whether it asks for every job of its clusters or partitions, and may see them all. */
  boolean isWhole() {
    return scopes.stream().allMatch(UsageScope::isWhole);
  }

  UsageSelection selection() {
    return selection;
  }

  /** The question, with what the capacity needs if the answer can have one. */
  UsageQuestion withCapacity(UsageQuestion question, UsageQuestion.CapacityDetail detail) {
    return isWhole() ? question.withCapacity(detail) : question;
  }

  UsageQuestion table() {
    return UsageQuestion.table(period, keys).rolledUp(selection.rollUp(tree));
  }

  /** Its one line or few add up to the table's total. */
  UsageQuestion total() {
    return UsageQuestion.table(period, List.of(UsageKey.CLUSTER));
  }

  /** The table and the trend. The page ranks its jobs apart. */
  UsageQuestion page() {
    return monthly(new UsageQuestion(period, List.of(keys, List.of(period.step())), 0, false));
  }

  UsageQuestion report() {
    return monthly(UsageQuestion.report(period, keys, true));
  }

  /** For the jobs of a line of the table. */
  UsageQuestion of(UsageGroup group) {
    return UsageQuestion.table(
            Refusal.unless(() -> group.within(period)), List.of(UsageKey.CLUSTER))
        .rolledUp(selection.rollUp(tree));
  }

  private UsageQuestion monthly(UsageQuestion question) {
    return withCapacity(
        question.rolledUp(selection.rollUp(tree)), UsageQuestion.CapacityDetail.MONTHLY);
  }

  VisibleUsage visible() {
    return visible;
  }

  Filters filters() {
    return filters;
  }

  /** If no job was found, also on the names that may be mistyped. */
  Caveats caveats(IndexAnswer answer) {
    return caveats(answer, mistyped(answer), namesOwners);
  }

  /** Below a title, which says in which accounts a user's jobs were sought. */
  Caveats caveatsBelowTitle(IndexAnswer answer) {
    return caveats(answer, mistyped(answer), namesAccounts());
  }

  /** For the page, whose form tells of mistyped names. */
  Caveats caveatsBelowForm(IndexAnswer answer) {
    return caveats(answer, List.of(), namesAccounts());
  }

  private boolean namesAccounts() {
    return !selection.owners().accounts().isEmpty();
  }

  private List<String> mistyped(IndexAnswer answer) {
    return answer.tally().isEmpty() ? filters.unknown().sentences(false) : List.of();
  }

  private Caveats caveats(IndexAnswer answer, List<String> unknown, boolean withNarrowing) {
    List<String> gaps =
        Stream.of(answer.gaps(), selection.gaps(tree), visible.gaps(), unknown)
            .flatMap(List::stream)
            .distinct()
            .toList();
    return new Caveats(gaps, visible.narrowing().filter(_ -> withNarrowing));
  }

  /** {@code start} and {@code end}, in seconds, stand in for the dates. */
  private static UsagePeriod period(Exchange exchange, Filters filters) {
    ZoneId zone = zone(exchange);
    return Refusal.unless(
        () -> {
          UsagePeriod days = UsagePeriod.of(filters.from(), filters.to(), zone);
          return days.part(
              exchange.number("start", days.from(), 0, 1L << 36),
              exchange.number("end", days.until(), 0, 1L << 36));
        });
  }

  private static ZoneId zone(Exchange exchange) {
    Optional<String> name = exchange.argument("zone");
    try {
      return name.map(ZoneId::of).orElseGet(ZoneId::systemDefault);
    } catch (DateTimeException _) {
      throw Refusal.badRequest(
          "zone must be a time zone such as Europe/Berlin, not "
              + Printable.quoted(name.orElse(""))
              + ".");
    }
  }
}
