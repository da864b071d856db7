package jobstats.web.identity;

import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import jobstats.insight.usage.AccountManagers;
import jobstats.web.fault.Refusal;

/**
 * A user who has proved who they are. Every decision on who sees a job is made here.
 *
 * @param manager of the whole server
 */
public record Viewer(
    User user, boolean manager, Supplier<AccountManagers> accountManagers, Caller.Proof proof) {
  /** Someone at a shell. */
  public Viewer(User user, boolean manager, Supplier<AccountManagers> accountManagers) {
    this(user, manager, accountManagers, Caller.Proof.MUNGE);
  }

  public Visibility visibility(String cluster) {
    return new Visibility(
        manager,
        user.uid(),
        manager ? Set.of() : accountManagers.get().accountsOf(user.name(), cluster));
  }

  /** Fails unless the viewer may ask for the jobs of these users. */
  public void requireAllowed(String cluster, List<String> users) {
    if (!isOnly(users) && !visibility(cluster).reachesOthers()) {
      throw new Refusal(403, "you may see only your own jobs.");
    }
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
