package jobstats.web.page;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import jobstats.core.fault.Printable;
import jobstats.core.job.JobState;
import jobstats.insight.energy.EnergyBill;
import jobstats.insight.usage.Figures;
import jobstats.insight.usage.Share;
import jobstats.web.usage.Totals;

/** Figures as the pages print them. What is unknown is a dash, never 0. */
public final class Show {
  private static final String UNKNOWN = "–";
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT).withZone(ZoneId.systemDefault());

  private Show() {}

  public static String time(long seconds) {
    return TIME.format(Instant.ofEpochSecond(seconds));
  }

  public static String zone() {
    return ZoneId.systemDefault().getId();
  }

  public static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  public static String hours(double hours) {
    return hours >= 100 ? count(Math.round(hours)) : Figures.fixed(hours, hours >= 1 ? 1 : 2);
  }

  public static String hours(OptionalDouble hours) {
    return known(hours, Show::hours);
  }

  public static String percent(OptionalDouble percent) {
    return known(percent, Figures::percent);
  }

  public static String size(OptionalDouble bytes) {
    return known(bytes, value -> Figures.size(value).replaceFirst("(?=[A-Z])", " "));
  }

  /** Such as {@code 3 GB of 8 GB}. */
  public static String sizes(Optional<Share> share) {
    return share
        .map(
            part ->
                size(OptionalDouble.of(part.used()))
                    + " of "
                    + size(OptionalDouble.of(part.available())))
        .orElse("not measured");
  }

  private static String kwh(OptionalDouble kwh) {
    return known(kwh, EnergyBill::kwhText);
  }

  public static String joules(OptionalDouble joules) {
    return known(joules, value -> EnergyBill.kwhText(value / 3.6e6));
  }

  public static String watts(OptionalDouble watts) {
    return known(watts, value -> Figures.brief(value) + " W");
  }

  public static String grams(OptionalDouble grams) {
    return known(grams, EnergyBill::gramsText);
  }

  public static String energy(EnergyBill bill) {
    return marked(bill.kwh(), Show::kwh, bill);
  }

  public static String carbon(EnergyBill bill) {
    return marked(bill.grams(), Show::grams, bill);
  }

  public static String energy(Totals totals) {
    return marked(
        totals.kwh(), Show::kwh, totals.withEnergy() == totals.jobs(), totals.estimated());
  }

  public static String carbon(Totals totals) {
    return marked(
        totals.grams(),
        Show::grams,
        Math.min(totals.withEnergy(), totals.withCarbon()) == totals.jobs(),
        totals.estimated());
  }

  public static String state(JobState state) {
    return state.name().charAt(0)
        + state.name().substring(1).toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  /** The style of a state's badge. */
  public static String tone(JobState state) {
    return switch (state) {
      case COMPLETED -> "good";
      case RUNNING -> "busy";
      case FAILED, TIMEOUT, NODE_FAIL, BOOT_FAIL, DEADLINE, OUT_OF_MEMORY -> "bad";
      default -> "plain";
    };
  }

  /** A user's text, with what cannot be seen spelt out. */
  public static String text(String text) {
    return text.isEmpty() ? UNKNOWN : Printable.of(text);
  }

  private static String known(OptionalDouble value, DoubleFunction<String> format) {
    return value.isPresent() && Double.isFinite(value.getAsDouble())
        ? format.apply(value.getAsDouble())
        : UNKNOWN;
  }

  /** A bundle's time of day, without its fraction of a second. */
  public static String started(String text) {
    return text(text.replaceFirst("\\.\\d+$", ""));
  }

  private static String marked(
      OptionalDouble value, Function<OptionalDouble, String> format, EnergyBill bill) {
    return marked(
        value,
        format,
        bill.energy().missing(bill.job()).isEmpty(),
        !bill.energy().basis().equals("measured"));
  }

  private static String marked(
      OptionalDouble value,
      Function<OptionalDouble, String> format,
      boolean whole,
      boolean estimated) {
    return value.isEmpty()
        ? UNKNOWN
        : (!whole ? "> " : estimated ? "≈ " : "") + format.apply(value);
  }
}
