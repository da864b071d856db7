package jobstats.web.page;

import java.util.List;
import java.util.Set;
import jobstats.core.accounting.JobScope;
import jobstats.core.fault.Printable;
import jobstats.insight.usage.AccountTree;
import jobstats.insight.usage.UsageSelection;
import jobstats.web.http.Query;
import jobstats.web.identity.Viewer;
import jobstats.web.job.Search;
import jobstats.web.usage.ViewerScope;

/**
 * Whose jobs a page has. Its heading and its figures both come from here, so they have one scope.
 *
 * @param owners such as {@code of bob in physics}; empty for all, or for all the viewer's own
 * @param own whether the jobs are all the viewer's
 * @param everyone the words of a link to all that the viewer answers for; empty for a plain user
 */
public record PageScope(Search search, String owners, boolean own, String everyone) {
  private static final int MOST_NAMES = 4;

  /**
   * Words a {@link ViewerScope}. A list also has the viewer's own jobs in foreign accounts.
   *
   * @param exactAccount whether an account that is named stands without its sub-accounts
   */
  public static PageScope of(Viewer viewer, Search typed, boolean exactAccount, AccountTree tree) {
    JobScope asked = typed.query().scope();
    String cluster = typed.cluster();
    UsageSelection selection = new UsageSelection(List.of(cluster), asked, exactAccount, 0);
    Search search = typed.withScope(selection.scopeOn(cluster, tree));
    String subAccounts = subAccounts(selection, search, tree);
    String accounts = phrase("in", asked.accounts()) + subAccounts;
    ViewerScope scope = ViewerScope.of(viewer, selection, tree);
    String everyone = everyone(viewer, cluster);
    List<String> foreign = scope.foreign();
    if (scope.namesOnlyViewer() || (scope.isOwn() && asked.users().isEmpty())) {
      return new PageScope(search, accounts, true, everyone);
    }
    String users = phrase("of", asked.users());
    if (!viewer.manager() && asked.accounts().isEmpty()) {
      Set<String> managed = scope.shown(cluster);
      boolean deeper = scope.topmost().size() < managed.size();
      return new PageScope(
          search.withScope(new JobScope(asked.users(), List.copyOf(managed), asked.partitions())),
          users + " in " + everyone + (deeper ? ", with sub-accounts" : ""),
          false,
          everyone);
    }
    if (foreign.isEmpty() || !asked.users().isEmpty()) {
      String caveat = foreign.isEmpty() ? "" : ", as far as I may see them";
      return new PageScope(search, users + accounts + caveat, false, everyone);
    }
    return new PageScope(
        search,
        phrase("in", scope.topmost()) + ", and my own" + phrase("in", foreign) + subAccounts,
        false,
        everyone);
  }

  /** The query with which the API, whose defaults differ, reads the jobs of a page's query. */
  public Query forApi(Viewer viewer, Filters filters) {
    Query query = search.isOfEveryone() ? filters.query().with("user", "*") : filters.query();
    Set<String> accounts = Set.copyOf(search.query().scope().accounts());
    if (accounts.isEmpty()) {
      return query;
    }
    if (JobScope.items(query.get("account")).isEmpty()) {
      return query
          .with(
              "account",
              String.join(
                  ",", viewer.accountManagers().get().tree().topmost(accounts, search.cluster())))
          .with("exact_account", "false");
    }
    return query.with("exact_account", Boolean.toString(filters.isOn("exact_account")));
  }

  /** The same as {@link #everyone()}, for a page without a search. */
  public static String everyone(Viewer viewer, String cluster) {
    return viewer.manager() ? "All users" : names(ViewerScope.ofAll(viewer, cluster).topmost());
  }

  /** Such as {@code My running jobs in physics}, for the noun {@code running jobs}. */
  public String title(String noun) {
    if (own || owners.isEmpty()) {
      return (own ? "My " : "All ") + noun + owners;
    }
    return Character.toUpperCase(noun.charAt(0)) + noun.substring(1) + owners;
  }

  /** Whether its jobs can be of more than one user. */
  public boolean hasSeveralUsers() {
    return !own && search.query().scope().users().size() != 1;
  }

  /** Empty if the accounts that are named have none. */
  private static String subAccounts(UsageSelection asked, Search search, AccountTree tree) {
    if (!asked.gaps(tree).isEmpty()) {
      return ", whose sub-accounts are unknown";
    }
    if (asked.leavesOutSubAccounts(tree)) {
      return ", without sub-accounts";
    }
    return asked.owners().accounts().containsAll(search.query().scope().accounts())
        ? ""
        : ", with sub-accounts";
  }

  private static String phrase(String preposition, List<String> names) {
    return names.isEmpty() ? "" : " " + preposition + " " + names(names);
  }

  private static String names(List<String> names) {
    int more = names.size() - MOST_NAMES;
    return Printable.of(String.join(", ", names.subList(0, Math.min(names.size(), MOST_NAMES))))
        + (more > 0 ? " and " + more + " more" : "");
  }
}
