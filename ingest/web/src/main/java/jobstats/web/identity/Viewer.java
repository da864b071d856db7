package jobstats.web.identity;

import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import jobstats.insight.usage.AccountManagers;
import jobstats.web.fault.Refusal;

/**
 * A user who has proved who they are. Every decision on who sees a job is made here.
 *
 * @param manager of the whole server
 */
public record Viewer(User user, boolean manager, Supplier<AccountManagers> accountManagers) {
  public Visibility sight(String cluster) {
    return new Visibility(
        manager,
        user.uid(),
        manager ? Set.of() : accountManagers.get().accountsOf(user.name(), cluster));
  }

  /** The sight within which a search of {@code owner}'s jobs, or of everyone's, is answered. */
  public Visibility admit(String cluster, OptionalLong owner) {
    if (owner.isPresent() && owns(owner.getAsLong())) {
      return new Visibility(false, user.uid(), Set.of());
    }
    Visibility sight = sight(cluster);
    if (!sight.reachesOthers()) {
      throw new Refusal(403, "you may see only your own jobs.");
    }
    return sight;
  }

  public boolean maySee(String cluster, long owner, String account) {
    return owns(owner) || sight(cluster).includes(owner, account);
  }

  /** The same on every cluster. */
  public boolean maySeeOthers() {
    return sight("").reachesOthers();
  }

  /** Only an owner changes anything. */
  public boolean owns(long uid) {
    return user.uid() == uid;
  }
}
