package jobstats.web.usage;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.accounting.JobScope;
import jobstats.core.fault.Printable;
import jobstats.insight.usage.AccountTree;
import jobstats.insight.usage.UsageReport;
import jobstats.insight.usage.UsageSelection;
import jobstats.web.fault.Refusal;
import jobstats.web.identity.Viewer;
import jobstats.web.index.UsageScope;

/**
 * The usage of a {@link ViewerScope}, and its name. It has either the jobs of the viewer's accounts
 * or their own, and never a sum of both, which no title could name.
 */
public final class VisibleUsage {

  private final Viewer viewer;
  private final UsageSelection selection;
  private final AccountTree tree;

  private final ViewerScope scope;
  private final boolean own;
  private final boolean unconfirmed;

  public VisibleUsage(Viewer viewer, UsageSelection selection, AccountTree tree) {
    this.viewer = viewer;
    this.selection = selection;
    this.tree = tree;
    scope = ViewerScope.of(viewer, selection, tree);
    unconfirmed = viewer.isUnconfirmed();
    own = scope.isOwn();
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
                new UsageScope(
                    cluster, scope.visibility(cluster), selection.scopeOn(cluster, tree)))
        .toList();
  }

  /** The accounts that its title names. Empty for all. */
  public List<String> accounts() {
    return own || viewer.manager() || scope.managesAllAsked()
        ? selection.owners().accounts()
        : scope.topmost();
  }

  /** Whether the same question has other jobs once the viewer gains or loses an account. */
  public boolean dependsOnRights() {
    return !viewer.manager() && !scope.namesOnlyViewer();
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
    boolean lacksRight = unconfirmed && dependsOnRights() && !scope.managesAllAsked();
    return Stream.concat(
            Stream.of(Viewer.UNCONFIRMED + ", so other users' jobs in those are left out.")
                .filter(_ -> lacksRight),
            unknownTrees().stream())
        .toList();
  }

  private List<String> unknownTrees() {
    if (scope.namesOnlyViewer() || selection.exactAccount()) {
      return List.of();
    }
    return selection.clusters().stream()
        .filter(cluster -> !scope.knowsManaged(cluster))
        .map(UsageSelection::unknownTree)
        .toList();
  }

  /** What it has in place of the selection, unless it has all of that. */
  public Optional<String> narrowing() {
    if (!dependsOnRights() || scope.managesAllAsked()) {
      return Optional.empty();
    }
    List<String> foreign = scope.foreign();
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
}
