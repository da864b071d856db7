package jobstats.web.identity;

import jobstats.insight.usage.AccountManagers;

/** Says who manages which accounts now. */
@FunctionalInterface
public interface ManagerSource {
  AccountManagers get();

  /**
   * Whether the user coordinated an account when Slurm last answered, and it now does not answer.
   */
  default boolean isUnconfirmed(String user) {
    return false;
  }
}
