package jobstats.web.index;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import jobstats.insight.usage.UsageKey;

/**
 * A table of the sums and waits of whole months, with fewer rows than {@code days}. The smallest
 * comes first.
 */
enum Rollup {
  MONTHS(UsageKey.DAY, UsageKey.WEEK, UsageKey.NAME, UsageKey.WORKLOAD),
  ACCOUNT_DAYS(UsageKey.USER, UsageKey.NAME, UsageKey.WORKLOAD),
  NAMED_MONTHS(UsageKey.DAY, UsageKey.WEEK);

  @SuppressWarnings("ImmutableEnumChecker")
  private final Set<UsageKey> lacking;

  Rollup(UsageKey... lacking) {
    this.lacking = Set.of(lacking);
  }

  /** The smallest that tells these keys apart. */
  static Optional<Rollup> having(List<UsageKey> keys) {
    return Stream.of(values()).filter(table -> keys.stream().allMatch(table::has)).findFirst();
  }

  boolean has(UsageKey key) {
    return !lacking.contains(key);
  }

  String table() {
    return name().toLowerCase(Locale.ROOT);
  }
}
