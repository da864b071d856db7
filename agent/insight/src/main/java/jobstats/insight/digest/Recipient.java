package jobstats.insight.digest;

import java.util.Optional;

/** A user, who is told of their own jobs, or as its manager of {@code account} if there is one. */
record Recipient(String name, String account) {
  private static final String USER = "user ";

  static Recipient user(String name) {
    return new Recipient(name, "");
  }

  /** Empty for the key of another kind of mail. */
  static Optional<Recipient> userOf(String key) {
    return key.startsWith(USER)
        ? Optional.of(user(key.substring(USER.length())))
        : Optional.empty();
  }

  boolean isManager() {
    return !account.isEmpty();
  }

  /** What the state remembers the mail by. */
  String key() {
    return isManager() ? "manager " + name + " of " + account : USER + name;
  }
}
