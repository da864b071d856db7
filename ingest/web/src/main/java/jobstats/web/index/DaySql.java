package jobstats.web.index;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import jobstats.insight.usage.UsagePeriod;

/**
 * SQL for the days of one period, which are counted since 1970. It needs no time zone in DuckDB, so
 * that its days are always those of Java.
 */
final class DaySql {
  private static final int DAY = 86_400;

  /** The days before {@code until}, each of which begins {@code offset} seconds before UTC's. */
  private record Season(long until, long end, long offset) {}

  private final List<Season> seasons = new ArrayList<>();

  DaySql(UsagePeriod period) {
    LocalDate last = period.day(period.until() - 1).plusDays(1);
    for (LocalDate day = period.day(period.from()); !day.isAfter(last); day = day.plusDays(1)) {
      long offset = day.toEpochDay() * DAY - period.midnight(day);
      if (!seasons.isEmpty() && seasons.getLast().offset() == offset) {
        seasons.removeLast();
      }
      seasons.add(new Season(day.toEpochDay() + 1, period.midnight(day.plusDays(1)), offset));
    }
  }

  /** The day of a second in the period. A season's last day can have 25 hours. */
  String dayOf(String second) {
    return bySeason(
        season -> second + " < " + season.end(),
        // Division rounds towards 0, and west of Greenwich 1970 begins on day -1.
        season ->
            "least((%s + %s) // %s - 1, %s)"
                .formatted(second, season.offset() + DAY, DAY, season.until() - 1));
  }

  /** The first second of one of its days, or of the day after it. */
  String midnight(String day) {
    return "(%s::BIGINT * %s - %s)"
        .formatted(
            day,
            DAY,
            bySeason(
                season -> day + " < " + season.until(), season -> "(" + season.offset() + ")"));
  }

  private String bySeason(Function<Season, String> when, Function<Season, String> then) {
    StringBuilder sql = new StringBuilder("CASE");
    seasons.forEach(
        season ->
            sql.append(" WHEN ")
                .append(when.apply(season))
                .append(" THEN ")
                .append(then.apply(season)));
    return sql.append(" END").toString();
  }
}
