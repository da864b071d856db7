package jobstats.insight.usage;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import jobstats.core.fault.Failure;
import jobstats.core.text.Figures;

/** From {@code from} up to {@code until}, in seconds since 1970. Days are those of {@code zone}. */
public record UsagePeriod(long from, long until, ZoneId zone) {
  private static final int MOST_YEARS = 60;

  public UsagePeriod {
    if (until <= from) {
      throw new Failure("the period's end must be later than its start.");
    }
    if (until - from > MOST_YEARS * 366L * 86_400) {
      throw new Failure("a period lasts at most " + MOST_YEARS + " years. Give a later start.");
    }
  }

  /** With both days. */
  public static UsagePeriod of(LocalDate first, LocalDate last, ZoneId zone) {
    return new UsagePeriod(
        first.atStartOfDay(zone).toEpochSecond(),
        last.plusDays(1).atStartOfDay(zone).toEpochSecond(),
        zone);
  }

  public UsagePeriod part(long first, long end) {
    return new UsagePeriod(first, end, zone);
  }

  public LocalDate day(long second) {
    return LocalDate.ofInstant(Instant.ofEpochSecond(second), zone);
  }

  public long midnight(LocalDate day) {
    return day.atStartOfDay(zone).toEpochSecond();
  }

  /** Whether any of the job's time, or its start, lies in it. */
  public boolean touches(UsageFact fact) {
    return fact.start() < until && (fact.end() > from || fact.start() >= from);
  }

  /** The steps in which its trend is drawn. */
  public UsageKey step() {
    long days = (until - from) / 86_400;
    return days <= 92 ? UsageKey.DAY : days <= 300 ? UsageKey.WEEK : UsageKey.MONTH;
  }

  /** The first day in the period of each day, week or month. */
  public List<LocalDate> steps(UsageKey key) {
    Set<String> seen = new HashSet<>();
    return day(from)
        .datesUntil(day(until - 1).plusDays(1))
        .filter(day -> seen.add(key.of(day)))
        .toList();
  }

  /** Such as {@code 2026-11-01 to 2026-11-30}, which has both days. */
  public String words() {
    return from == midnight(day(from)) && until == midnight(day(until))
        ? day(from) + " to " + day(until - 1)
        : Figures.minute(from, zone) + " to " + Figures.minute(until, zone);
  }
}
