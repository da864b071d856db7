package jobstats.web.usage;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import jobstats.core.accounting.JobScope;
import jobstats.insight.usage.AccountManagers;
import jobstats.insight.usage.AccountTree;
import jobstats.insight.usage.UsageSelection;
import jobstats.web.identity.Viewer;
import jobstats.web.identity.Visibility;

/**
 * How much of a selection a viewer gets, on the lists and in usage alike. Someone who manages
 * accounts gets those that they ask for, without their own jobs elsewhere. If they manage none of
 * them, they get their own jobs.
 *
 * @param managers a right to a sub-account lapses while Slurm does not confirm it
 */
public record ViewerScope(
    Viewer viewer, UsageSelection selection, AccountTree tree, AccountManagers managers) {

  public static ViewerScope of(Viewer viewer, UsageSelection selection, AccountTree tree) {
    return new ViewerScope(
        viewer,
        selection,
        tree,
        viewer.manager() ? new AccountManagers(Map.of(), tree) : viewer.accountManagers().get());
  }

  /** All that the viewer answers for on the cluster. */
  public static ViewerScope ofAll(Viewer viewer, String cluster) {
    return of(
        viewer, new UsageSelection(List.of(cluster), JobScope.ALL, false, 0), AccountTree.UNKNOWN);
  }

  /** Whether it can have no jobs but the viewer's own. */
  public boolean isOwn() {
    return namesOnlyViewer()
        || (!viewer.manager()
            && selection.clusters().stream().allMatch(cluster -> shown(cluster).isEmpty()));
  }

  public boolean namesOnlyViewer() {
    return viewer.isOnly(selection.owners().users());
  }

  /** The accounts that are both asked for and managed, with their sub-accounts. */
  public Set<String> shown(String cluster) {
    Set<String> shown = new TreeSet<>(managed(cluster));
    if (!selection.owners().accounts().isEmpty()) {
      shown.retainAll(Set.copyOf(asked(cluster)));
    }
    return shown;
  }

  /** Those of them that lie below none of the others. */
  public List<String> topmost() {
    return selection.clusters().stream()
        .flatMap(cluster -> managers.tree().topmost(shown(cluster), cluster).stream())
        .distinct()
        .toList();
  }

  /** The accounts that are named, and in which the viewer sees only their own jobs. */
  public List<String> foreign() {
    return selection.owners().accounts().stream()
        .filter(
            account ->
                !viewer.manager()
                    && selection.clusters().stream()
                        .noneMatch(cluster -> managed(cluster).contains(account)))
        .toList();
  }

  boolean managesAllAsked() {
    return !selection.owners().accounts().isEmpty()
        && selection.clusters().stream()
            .allMatch(cluster -> managed(cluster).containsAll(asked(cluster)));
  }

  /** Whether Slurm says which sub-accounts the viewer's accounts have. */
  boolean knowsManaged(String cluster) {
    return managed(cluster).stream().allMatch(account -> managers.tree().knows(account, cluster));
  }

  Visibility visibility(String cluster) {
    if (viewer.manager()) {
      return viewer.visibility(cluster);
    }
    return isOwn()
        ? new Visibility(false, viewer.user().uid(), Set.of())
        : Visibility.ofAccounts(managed(cluster));
  }

  private List<String> asked(String cluster) {
    return selection.scopeOn(cluster, tree).accounts();
  }

  private Set<String> managed(String cluster) {
    return managers.accountsOf(viewer.user().name(), cluster);
  }
}
