package jobstats.insight.usage;

import java.time.LocalDate;
import java.util.List;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;

/** One line of a table of usage: a name for each key. Without keys, all lines. */
public record UsageGroup(List<UsageKey> keys, List<String> names) {
  public static final UsageGroup ALL = new UsageGroup(List.of(), List.of());

  /** The part of the period that lies in its day, week or month. */
  public UsagePeriod within(UsagePeriod period) {
    UsagePeriod part = period;
    for (int i = 0; i < keys.size(); i++) {
      part = keys.get(i).isTime() ? cut(part, keys.get(i), names.get(i)) : part;
    }
    return part;
  }

  private static UsagePeriod cut(UsagePeriod period, UsageKey key, String name) {
    List<LocalDate> days =
        period.steps(UsageKey.DAY).stream().filter(day -> key.of(day).equals(name)).toList();
    if (days.isEmpty()) {
      throw new Failure("the period has no " + key.key() + " " + Printable.quoted(name) + ".");
    }
    return period.part(
        Math.max(period.from(), period.midnight(days.getFirst())),
        Math.min(period.until(), period.midnight(days.getLast().plusDays(1))));
  }
}
