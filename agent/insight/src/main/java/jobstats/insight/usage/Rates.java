package jobstats.insight.usage;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import jobstats.core.config.Decimal;
import jobstats.core.config.LocalZone;
import jobstats.core.config.Setting;
import jobstats.core.fault.Printable;
import jobstats.insight.totals.Cost;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;

/**
 * The prices of one span of time.
 *
 * @param name such as {@code before 2026-07-01}; names sort as their spans do
 * @param until in seconds since 1970
 * @param byPartition in lower case
 */
public record Rates(String name, long until, Optional<Rate> usual, Map<String, Rate> byPartition) {
  private static final String CURRENT = "current";
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd[['T'][ ]HH:mm[:ss][XXX]]")
          .withResolverStyle(ResolverStyle.STRICT);

  /** The price of an hour that is held. */
  public record Rate(double coreHour, double gpuHour) {
    private String words() {
      return Decimal.plain(coreHour) + " a core-hour and " + Decimal.plain(gpuHour) + " a GPU-hour";
    }
  }

  static Rates current(Setting rates) {
    return of(CURRENT, Long.MAX_VALUE, rates);
  }

  /** Reads an item of {@code earlier_rates}. */
  static Rates earlier(Setting item) {
    item.withKeys("until", "rates");
    if (!item.get("rates").isSet()) {
      throw item.get("rates").error("is missing. Write `rates: {}` for a time that cost nothing.");
    }
    // A price must not depend on the TZ of whoever asks for it.
    String text = item.get("until").text().strip();
    try {
      ZonedDateTime until =
          switch (TIME.parseBest(text, ZonedDateTime::from, LocalDateTime::from, LocalDate::from)) {
            case LocalDate day -> day.atStartOfDay(LocalZone.ofHost());
            case LocalDateTime time -> time.atZone(LocalZone.ofHost());
            case TemporalAccessor time -> ZonedDateTime.from(time);
          };
      return of("before " + text, until.toEpochSecond(), item.get("rates"));
    } catch (DateTimeParseException _) {
      throw item.get("until").expected("a time such as 2026-07-01 or 2026-07-01T08:00+02:00");
    }
  }

  private static Rates of(String name, long until, Setting section) {
    Map<String, Rate> rates = new TreeMap<>();
    section
        .entries()
        .forEach(
            (partition, rate) -> {
              rate.withKeys("core_hour", "gpu_hour");
              Rate own =
                  new Rate(
                      rate.get("core_hour").number(0, 0, 1e9),
                      rate.get("gpu_hour").number(0, 0, 1e9));
              if (rates.put(partition.strip().toLowerCase(Locale.ROOT), own) != null) {
                throw rate.error("is set twice. Remove one.");
              }
            });
    return new Rates(name, until, Optional.ofNullable(rates.remove("default")), rates);
  }

  boolean isEmpty() {
    return usual.isEmpty() && byPartition.isEmpty();
  }

  Cost costOf(Totals sums, String partition) {
    Rate own = byPartition.isEmpty() ? null : byPartition.get(partition.toLowerCase(Locale.ROOT));
    if (own == null && usual.isEmpty() && !byPartition.isEmpty()) {
      return Cost.unpriced(partition);
    }
    Rate rate = own != null ? own : usual.orElse(new Rate(0, 0));
    return new Cost(
        rate.coreHour() * sums.get(Summand.CORE_HOURS)
            + rate.gpuHour() * sums.get(Summand.GPU_HOURS),
        List.of(name));
  }

  /** A sentence, such as {@code The current rates: 0.01 a core-hour and 1 a GPU-hour.} */
  String words(String currency) {
    List<String> prices = new ArrayList<>();
    usual.ifPresent(rate -> prices.add(rate.words()));
    byPartition.forEach(
        (partition, rate) ->
            prices.add("in partition " + Printable.of(partition) + ", " + rate.words()));
    return (name.equals(CURRENT) ? "The current rates" : "The rates " + name)
        + (currency.isEmpty() ? "" : ", in " + currency)
        + ": "
        + (isEmpty() ? "none" : String.join("; ", prices))
        + ".";
  }
}
