package jobstats.insight.usage;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jobstats.core.fault.Printable;
import jobstats.core.text.Figures;
import jobstats.insight.capacity.Hardware;

/**
 * One resource of a pool, month by month. A bar is the month's mean number of GPUs or cores, so
 * that months of any length compare.
 *
 * @param unit {@code GPU} or {@code core}
 */
public record PoolChart(String title, String unit, List<Row> rows) {
  /** What the queue's figures mean, wherever they are shown. */
  public static final String RULE =
      "A job stands in the queue from its eligible time to its start, or to now if it still waits."
          + " A job that is pending for a limit is left out, but the whole wait of a job that has"
          + " started counts. Jobs that were cancelled before they started are left out. A"
          + " partition has its nodes of today, for as long as each has been in the cluster, and a"
          + " node in two partitions counts in both.";

  /** The classes of a bar's parts, from the bottom, with their words. */
  public static final List<Map.Entry<String, String>> PARTS =
      Stream.concat(TrendChart.PARTS.stream(), Stream.of(Map.entry("queued", "in the queue")))
          .toList();

  public static final int MOST_CHARTS = 40;

  /** A queue can be far longer than the cluster is large, and would flatten all else. */
  private static final int MOST_TIMES_CAPACITY = 3;

  /** {@code hours} is the month's length. */
  public record Row(String month, double hours, OptionalDouble capacity, ResourceLoad load) {}

  /** Those that have something to show, the GPUs' first. */
  static List<PoolChart> of(List<MonthlyPool> pools) {
    boolean several = pools.stream().map(MonthlyPool::cluster).distinct().count() > 1;
    List<PoolChart> cards = new ArrayList<>();
    List<PoolChart> cores = new ArrayList<>();
    for (MonthlyPool pool : pools) {
      String name = Printable.excerpt(pool.name(), 60);
      String place = several ? " on " + pool.cluster() : "";
      if (pool.key() == UsageKey.GPU_MODEL) {
        String title =
            name.equals(Hardware.UNTYPED) ? "GPUs of no known model" : "GPU model " + name;
        cards.add(of(title + place, "GPU", pool, MonthlyPool.Month::cards));
      } else {
        cards.add(of("GPUs of partition " + name + place, "GPU", pool, MonthlyPool.Month::cards));
        cores.add(of("Cores of partition " + name + place, "core", pool, MonthlyPool.Month::cores));
      }
    }
    return Stream.concat(cards.stream(), cores.stream())
        .filter(chart -> chart.rows.stream().anyMatch(row -> step(row).height() > 0))
        .toList();
  }

  private static PoolChart of(
      String title,
      String unit,
      MonthlyPool pool,
      Function<MonthlyPool.Month, MonthlyPool.Resource> resource) {
    return new PoolChart(
        title,
        unit,
        pool.months().stream()
            .map(
                month ->
                    new Row(
                        month.name(),
                        month.hours(),
                        resource.apply(month).capacity(),
                        resource.apply(month).load()))
            .toList());
  }

  public BarChart layout() {
    double largest =
        rows.stream()
            .mapToDouble(row -> Math.max(row.capacity().orElse(0), row.load().held()) / row.hours())
            .max()
            .orElse(0);
    return BarChart.of(
        rows.stream().map(PoolChart::step).toList(),
        largest > 0 ? MOST_TIMES_CAPACITY * largest : Double.MAX_VALUE);
  }

  /** The period's means, in sentences. */
  public String summary() {
    // The months before it existed would thin the means out.
    double hours =
        rows.stream()
            .dropWhile(
                row -> row.capacity().orElse(1) + row.load().held() + row.load().queued() == 0)
            .mapToDouble(Row::hours)
            .reduce(Double::sum)
            .orElse(1);
    ResourceLoad all = rows.stream().map(Row::load).reduce(ResourceLoad.NONE, ResourceLoad::plus);
    String capacity =
        rows.stream().allMatch(row -> row.capacity().isPresent())
            ? " of "
                + Figures.amount(
                    rows.stream().mapToDouble(row -> row.capacity().orElse(0)).sum() / hours)
            : "";
    String mean =
        "On average %s%s %ss were allocated, and %s stood in the queue."
            .formatted(
                Figures.amount(all.held() / hours),
                capacity,
                unit,
                Figures.amount(all.queued() / hours));
    if (all.seen() == 0) {
      return mean + (all.held() > 0 ? " Their use was not measured." : "");
    }
    return mean
        + " The measured waste equals %s %ss%s."
            .formatted(
                Figures.amount(all.wasted() / hours),
                unit,
                all.isAllSeen()
                    ? ""
                    : ", with " + Figures.brief(100 * all.seen() / all.held()) + "% measured");
  }

  public static String text(OptionalDouble hours) {
    return hours.isPresent() ? Figures.amount(hours.getAsDouble()) : "unknown";
  }

  private static BarChart.Step step(Row row) {
    ResourceLoad load = row.load();
    double[] hours = {
      load.seen() - load.wasted(), load.wasted(), load.held() - load.seen(), load.queued()
    };
    OptionalDouble capacity = row.capacity().stream().map(own -> own / row.hours()).findAny();
    return new BarChart.Step(
        row.month(),
        "capacity %s, %s allocated, %s wasted, %s in the queue"
            .formatted(
                text(capacity),
                Figures.amount(load.held() / row.hours()),
                text(load.knownWasted().stream().map(own -> own / row.hours()).findAny()),
                Figures.amount(load.queued() / row.hours())),
        IntStream.range(0, hours.length)
            .mapToObj(part -> Map.entry(PARTS.get(part).getKey(), hours[part] / row.hours()))
            .toList(),
        capacity);
  }
}
