package jobstats.web.usage;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import jobstats.core.accounting.JobScope;
import jobstats.core.fault.Printable;
import jobstats.insight.usage.AccountManagers;
import jobstats.insight.usage.AccountTree;
import jobstats.insight.usage.UsageReport;
import jobstats.insight.usage.UsageSelection;
import jobstats.web.fault.Refusal;
import jobstats.web.identity.Viewer;
import jobstats.web.identity.Visibility;
import jobstats.web.index.UsageScope;

/**
 * The part of a selection that a viewer gets, and its name. Someone who manages accounts gets
 * either the jobs of those, or their own, and never a sum of both, which no title could name.
 */
public final class VisibleUsage {
  

  private final Viewer viewer;
  private final UsageSelection selection;
  private final AccountTree tree;

  /** A right to a sub-account lapses while Slurm does not confirm it. */
  private final AccountManagers managers;

  private final boolean own;
  private final boolean unconfirmed;

  public VisibleUsage(Viewer viewer, UsageSelection selection, AccountTree tree) {
    this.viewer = viewer;
    this.selection = selection;
    this.tree = tree;
    managers =
        viewer.manager() ? new AccountManagers(Map.of(), tree) : viewer.accountManagers().get();
    unconfirmed = viewer.isUnconfirmed();
    own =
        viewer.isOnly(selection.owners().users())
            || (!viewer.manager()
                && selection.clusters().stream().allMatch(cluster -> shown(cluster).isEmpty()));
  }

  /** Whether it has the viewer's own jobs, and no others. */
  public boolean isOwn() {
    return own;
  }

  /** Whether this user is the viewer, who may have more jobs than it has. */
  public boolean hasOnlySomeOf(String user) {
    return !own && !viewer.manager() && viewer.isOnly(List.of(user));
  }

  public List<UsageScope> scopes() {
    return selection.clusters().stream()
        .map(
            cluster ->
                new UsageScope(cluster, visibility(cluster), selection.scopeOn(cluster, tree)))
        .toList();
  }

  /** The accounts that its title names. Empty for all. */
  public List<String> accounts() {
    if (own || viewer.manager() || managesAllAsked()) {
      return selection.owners().accounts();
    }
    return selection.clusters().stream()
        .flatMap(cluster -> managers.tree().topmost(shown(cluster), cluster).stream())
        .distinct()
        .toList();
  }

  /** Whether the same question has other jobs once the viewer gains or loses an account. */
  public boolean dependsOnRights() {
    return !viewer.manager() && !viewer.isOnly(selection.owners().users());
  }

  /** Fails unless it still has the {@link #subject} that a page had when it made a link. */
  public void requireSubject(String shown) {
    if (!shown.equals(subject())) {
      throw viewer.unlessUnconfirmed(
          new Refusal(
              409,
              "this link is for the usage of %s, but you would now get that of %s."
                  .formatted(Printable.quoted(shown), Printable.quoted(subject()))));
    }
  }

  /** Such as {@code physics on mycluster}. */
  public String subject() {
    JobScope asked = selection.owners();
    boolean asksForViewer =
        asked.users().isEmpty()
            || asked.users().stream().anyMatch(user -> viewer.isOnly(List.of(user)));
    List<String> users = own && asksForViewer ? List.of(viewer.user().name()) : asked.users();
    return UsageReport.subject(
            selection.clusters(), new JobScope(users, accounts(), asked.partitions()))
        + (selection.leavesOutSubAccounts(tree) ? ", without sub-accounts" : "");
  }

  /** A sentence for each part of the viewer's rights that Slurm does not confirm. */
  public List<String> gaps() {
    boolean lacksRight = unconfirmed && dependsOnRights() && !managesAllAsked();
    return Stream.concat(
            Stream.of(Viewer.UNCONFIRMED + ", so other users' jobs in those are left out.")
                .filter(_ -> lacksRight),
            unknownTrees().stream())
        .toList();
  }

  private List<String> unknownTrees() {
    if (viewer.isOnly(selection.owners().users()) || selection.exactAccount()) {
      return List.of();
    }
    return selection.clusters().stream()
        .filter(
            cluster ->
                !managed(cluster).stream()
                    .allMatch(account -> managers.tree().knows(account, cluster)))
        .map(UsageSelection::unknownTree)
        .toList();
  }

  /** What it has in place of the selection, unless it has all of that. */
  public Optional<String> narrowing() {
    if (!dependsOnRights() || managesAllAsked()) {
      return Optional.empty();
    }
    Set<String> managed = new TreeSet<>();
    selection.clusters().forEach(cluster -> managed.addAll(managed(cluster)));
    List<String> foreign =
        selection.owners().accounts().stream()
            .filter(account -> !managed.contains(account))
            .toList();
    return Optional.of(
        "This answer was narrowed to "
            + (own
                ? "your own jobs."
                : "the accounts that you manage: "
                    + Printable.of(String.join(", ", accounts()))
                    + ".")
            + (foreign.isEmpty() || unconfirmed
                ? ""
                : " You do not manage " + Printable.of(String.join(", ", foreign)) + "."));
  }

  private Visibility visibility(String cluster) {
    if (viewer.manager()) {
      return viewer.visibility(cluster);
    }
    return own
        ? new Visibility(false, viewer.user().uid(), Set.of())
        : Visibility.ofAccounts(managed(cluster));
  }

  private boolean managesAllAsked() {
    return !selection.owners().accounts().isEmpty()
        && selection.clusters().stream()
            .allMatch(cluster -> managed(cluster).containsAll(asked(cluster)));
  }

  /** The accounts that are both asked for and managed. */
  private Set<String> shown(String cluster) {
    Set<String> shown = new TreeSet<>(managed(cluster));
    if (!selection.owners().accounts().isEmpty()) {
      shown.retainAll(Set.copyOf(asked(cluster)));
    }
    return shown;
  }

  private List<String> asked(String cluster) {
    return selection.scopeOn(cluster, tree).accounts();
  }

  private Set<String> managed(String cluster) {
    return managers.accountsOf(viewer.user().name(), cluster);
  }
}
