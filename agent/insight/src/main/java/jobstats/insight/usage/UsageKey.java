package jobstats.insight.usage;

import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.fault.Spelling;

/** What usage can be grouped by. */
public enum UsageKey {
  CLUSTER("Cluster"),
  USER("User"),
  ACCOUNT("Account"),
  PARTITION("Partition"),
  QOS("QOS"),
  GPU_MODEL("GPU model"),
  NAME("Name"),
  WORKLOAD("Workload"),
  DAY("Day"),
  WEEK("Week"),
  MONTH("Month");

  public final String heading;

  UsageKey(String heading) {
    this.heading = heading;
  }

  /** One or two, with a comma between them. */
  public static List<UsageKey> parse(String text) {
    List<String> keys = Stream.of(values()).map(UsageKey::key).toList();
    List<UsageKey> chosen = new ArrayList<>();
    for (String word : text.toLowerCase(Locale.ROOT).split(",", -1)) {
      String key = word.strip().replace('-', '_').replaceFirst("^gpu$", "gpu_model");
      if (!keys.contains(key)) {
        throw new Failure(
            "usage cannot be grouped by "
                + Printable.quoted(word)
                + ". "
                + Spelling.hint(key, keys));
      }
      chosen.add(values()[keys.indexOf(key)]);
    }
    if (chosen.size() > 2 || Set.copyOf(chosen).size() < chosen.size()) {
      throw new Failure("usage is grouped by one key, or by two that differ.");
    }
    return chosen;
  }

  public static boolean hasTime(List<UsageKey> keys) {
    return keys.stream().anyMatch(UsageKey::isTime);
  }

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  public boolean isTime() {
    return compareTo(DAY) >= 0;
  }

  String of(UsageFact fact, LocalDate day) {
    Membership groups = fact.groups();
    return switch (this) {
      case CLUSTER -> groups.cluster();
      case NAME -> fact.name();
      case WORKLOAD -> fact.workload();
      case USER -> groups.user();
      case ACCOUNT -> groups.account();
      case PARTITION -> groups.partition();
      case QOS -> groups.qos();
      case GPU_MODEL -> groups.gpuModel();
      default -> of(day);
    };
  }

  /** Of a key of time: {@code 2026-11-30}, the ISO week {@code 2026-W49}, or {@code 2026-11}. */
  public String of(LocalDate day) {
    if (this == WEEK) {
      int week = day.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      return day.get(IsoFields.WEEK_BASED_YEAR) + (week < 10 ? "-W0" : "-W") + week;
    }
    return this == DAY ? day.toString() : day.toString().substring(0, 7);
  }
}
