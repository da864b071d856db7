package jobstats.web.page;

import java.util.List;
import java.util.Set;
import jobstats.core.accounting.JobScope;
import jobstats.core.fault.Printable;
import jobstats.web.identity.Viewer;
import jobstats.web.job.Search;

/**
 * Whose jobs a page has. Its heading and its figures both come from here, so they have one scope.
 *
 * @param owners such as {@code of bob in physics}; empty for all, or for all the viewer's own
 * @param own whether the jobs are all the viewer's
 * @param everyone the words of a link to all that the viewer answers for; empty for a plain user
 */
public record PageScope(Search search, String owners, boolean own, String everyone) {
  private static final int MOST_NAMES = 4;

  /** One who manages accounts gets those, without their own jobs elsewhere, unless they ask. */
  public static PageScope of(Viewer viewer, Search search) {
    JobScope asked = search.query().scope();
    Set<String> managed = search.visibility().accounts();
    List<String> topmost =
        managed.isEmpty()
            ? List.of()
            : viewer.accountManagers().get().tree().topmost(managed, search.cluster());
    String everyone = viewer.manager() ? "All users" : names(topmost);
    List<String> foreign =
        asked.accounts().stream()
            .filter(account -> !viewer.manager() && !managed.contains(account))
            .toList();
    boolean noneManaged =
        everyone.isEmpty() || (!foreign.isEmpty() && foreign.equals(asked.accounts()));
    if (viewer.isOnly(asked.users()) || (noneManaged && asked.users().isEmpty())) {
      return new PageScope(search, phrase("in", asked.accounts()), true, everyone);
    }
    String users = phrase("of", asked.users());
    if (!viewer.manager() && asked.accounts().isEmpty()) {
      boolean deeper = topmost.size() < managed.size();
      return new PageScope(
          search.withScope(new JobScope(asked.users(), List.copyOf(managed), asked.partitions())),
          users + " in " + everyone + (deeper ? ", with sub-accounts" : ""),
          false,
          everyone);
    }
    if (foreign.isEmpty() || !asked.users().isEmpty()) {
      String caveat = foreign.isEmpty() ? "" : ", as far as I may see them";
      return new PageScope(
          search, users + phrase("in", asked.accounts()) + caveat, false, everyone);
    }
    List<String> theirs = asked.accounts().stream().filter(managed::contains).toList();
    return new PageScope(
        search, phrase("in", theirs) + ", and my own" + phrase("in", foreign), false, everyone);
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

  private static String phrase(String preposition, List<String> names) {
    return names.isEmpty() ? "" : " " + preposition + " " + names(names);
  }

  private static String names(List<String> names) {
    int more = names.size() - MOST_NAMES;
    return Printable.of(String.join(", ", names.subList(0, Math.min(names.size(), MOST_NAMES))))
        + (more > 0 ? " and " + more + " more" : "");
  }
}
