package jobstats.energy.footprint;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The hourly use and impact of one group of jobs. Only its busy days take memory. */
public final class Group {
  private static final int DAY = 24;
  private static final List<Measure> MEASURES = List.of(Measure.values());

  /** What is counted in each hour. */
  public enum Measure {
    STARTS,
    CONCURRENCY,
    /** Of whole cards, of which a MIG slice is a part. */
    CARD_HOURS,
    ENERGY_KWH,
    /** NaN where there is energy but no known intensity. */
    USAGE_KG,
    FABRICATION_KG;

    public String key() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final String name;
  private final int hours;
  private final Map<Integer, double[][]> days = new HashMap<>();

  Group(String name, int hours) {
    this.name = name;
    this.hours = hours;
  }

  public String name() {
    return name;
  }

  public double[] hourly(Measure measure) {
    double[] series = new double[hours];
    days.forEach(
        (day, figures) ->
            System.arraycopy(
                figures[MEASURES.indexOf(measure)],
                0,
                series,
                day * DAY,
                Math.min(DAY, hours - day * DAY)));
    return series;
  }

  public double total(Measure measure) {
    return days.values().stream()
        .mapToDouble(figures -> HourlySeries.total(figures[MEASURES.indexOf(measure)]))
        .sum();
  }

  void add(Measure measure, int hour, double amount) {
    days.computeIfAbsent(hour / DAY, _ -> new double[MEASURES.size()][DAY])[
            MEASURES.indexOf(measure)][hour % DAY] +=
        amount;
  }

  int busyDays() {
    return days.size();
  }
}
