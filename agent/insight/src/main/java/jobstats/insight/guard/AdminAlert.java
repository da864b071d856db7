package jobstats.insight.guard;

import java.util.HashSet;
import java.util.Set;

/**
 * What the admins have been told of withheld cancellations.
 *
 * @param time when they were last told, in seconds
 * @param users as in {@link Withheld#users}
 */
record AdminAlert(long time, Set<String> users) {
  static final AdminAlert NONE = new AdminAlert(0, Set.of());
  private static final long REMINDER_SECONDS = 6 * 3600;

  /** Whether they have heard of all this, and not so long ago that a reminder is due. */
  boolean covers(Withheld withheld, long now) {
    return isRecent(now)
        && (users.contains(Withheld.EVERYONE) || users.containsAll(withheld.users()));
  }

  /** After they have been told of {@code withheld} too. */
  AdminAlert with(Withheld withheld, long now) {
    Set<String> all = new HashSet<>(isRecent(now) ? users : Set.of());
    all.addAll(withheld.users());
    return new AdminAlert(now, all);
  }

  private boolean isRecent(long now) {
    return Math.abs(now - time) < REMINDER_SECONDS;
  }
}
