package jobstats.web.page;

import java.time.ZoneId;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.DoubleFunction;
import jobstats.core.fault.Printable;
import jobstats.core.job.JobState;
import jobstats.core.text.Figures;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Share;
import jobstats.insight.totals.Columns;
import jobstats.insight.totals.Totals;
import jobstats.web.review.JobJson;

/** Figures as the pages print them. What is unknown is a dash, never 0. */
public final class Show {
  private static final String UNKNOWN = "–";

  private Show() {}

  public static String time(long seconds) {
    return Figures.minute(seconds, ZoneId.systemDefault());
  }

  public static String zone() {
    return ZoneId.systemDefault().getId();
  }

  public static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  public static String hours(double hours) {
    return Figures.amount(hours);
  }

  public static String hours(OptionalDouble hours) {
    return known(hours, Show::hours);
  }

  public static String percent(Optional<Share> share) {
    return known(JobJson.percent(share), Figures::percent);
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

  public static String joules(OptionalDouble joules) {
    return known(joules, value -> Figures.energy(value / 3.6e6));
  }

  public static String watts(OptionalDouble watts) {
    return known(watts, value -> Figures.brief(value) + " W");
  }

  public static String energy(Assessment job) {
    return Columns.ENERGY.forPage(Totals.of(job));
  }

  public static String carbon(Assessment job) {
    return Columns.CARBON.forPage(Totals.of(job));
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
      default -> state.isFailure() ? "bad" : "plain";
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
}
