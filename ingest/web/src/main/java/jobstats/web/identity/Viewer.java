package jobstats.web.identity;

import java.util.List;
import java.util.Set;
import jobstats.web.fault.Refusal;

/**
 * A user who has proved who they are. Every decision on who sees a job is made here.
 *
 * @param manager of the whole server
 */
public record Viewer(
    User user, boolean manager, ManagerSource accountManagers, Caller.Proof proof) {
  public static final String UNCONFIRMED =
      "Slurm cannot tell just now which accounts you coordinate";

  public Visibility visibility(String cluster) {
    return new Visibility(
        manager,
        user.uid(),
        manager ? Set.of() : accountManagers.get().accountsOf(user.name(), cluster));
  }

  /** Fails unless the viewer may ask for the jobs of these users. */
  public void requireAllowed(String cluster, List<String> users) {
    if (!isOnly(users) && !visibility(cluster).reachesOthers()) {
      throw unlessUnconfirmed(new Refusal(403, "you may see only your own jobs."));
    }
  }

  /** Whether they may lack a coordinator's right only because Slurm does not answer. */
  public boolean isUnconfirmed() {
    return !manager && accountManagers.isUnconfirmed(user.name());
  }

  /** A refusal for want of a right, or the outage that may be its true cause. */
  public Refusal unlessUnconfirmed(Refusal refusal) {
    return isUnconfirmed()
        ? new Refusal(503, UNCONFIRMED + ". Try again in a few minutes.")
        : refusal;
  }

  /** Whether these names and ids, which are not none, are all the viewer's own. */
  public boolean isOnly(List<String> users) {
    return !users.isEmpty() && List.of(user.name(), Long.toString(user.uid())).containsAll(users);
  }

  public boolean maySee(String cluster, long owner, String account) {
    return owns(owner) || visibility(cluster).includes(owner, account);
  }

  /** The same on every cluster. */
  public boolean maySeeOthers() {
    return visibility("").reachesOthers();
  }

  /** Only an owner changes anything. */
  public boolean owns(long uid) {
    return user.uid() == uid;
  }
}
