package jobstats.web.index;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.MonthlyDemand;
import jobstats.insight.usage.UsageKey;
import jobstats.insight.usage.UsagePeriod;
import jobstats.insight.usage.UsageQuestion;
import jobstats.insight.usage.UsageTally;

/**
 * Adds what the index has to a tally's {@link MonthlyDemand}, as far as its question needs that.
 */
record DemandReader(IndexRows rows, UsageTally tally) {
  private static final String PLACE = "cluster, \"partition\", gpu_model";

  /** The tally has its sums already. */
  void read() throws SQLException {
    for (String cluster : rows.clusters()) {
      readStarts(cluster);
    }
    boolean monthly = tally.question().capacity() == UsageQuestion.CapacityDetail.MONTHLY;
    if (monthly || MonthlyDemand.hasSlices(tally.total())) {
      readHeld();
    }
    if (monthly) {
      readWaits();
    }
  }

  /** On a busy cluster the first query settles both, and it reads only the blocks of one moment. */
  private void readStarts(String cluster) throws SQLException {
    long from = period().from();
    Optional<Long> first =
        firstStart(cluster, "start_time <= %1$s AND end_time > %1$s".formatted(from));
    if (first.isEmpty()) {
      Optional<Long> oldest = firstStart(cluster, "TRUE");
      oldest.ifPresent(start -> tally.demand().addOldestStart(cluster, start));
      first =
          oldest.filter(start -> start < from).isPresent()
              ? firstStart(
                  cluster, "start_time >= %s AND start_time < %s".formatted(from, period().until()))
              : oldest.filter(start -> start < period().until());
    }
    first.ifPresent(start -> tally.demand().addFirstStart(cluster, start));
  }

  private Optional<Long> firstStart(String cluster, String condition) throws SQLException {
    List<Long> starts = new ArrayList<>();
    rows.forEach(
        "SELECT min(start_time) AS earliest FROM %s WHERE cluster = ? AND %s HAVING earliest IS NOT NULL"
            .formatted(rows.wholeAttempts(), condition),
        List.of(cluster),
        row -> starts.add(row.getLong(1)));
    return starts.stream().findAny();
  }

  private void readHeld() throws SQLException {
    rows.forEach(
        "SELECT %s, %s, %s FROM %s GROUP BY ALL"
            .formatted(
                PLACE,
                rows.column(UsageKey.MONTH),
                IndexSchema.list(MonthlyDemand.SUMMANDS, summand -> "sum(" + summand.key() + ")"),
                rows.sums(period(), List.of(UsageKey.MONTH))),
        List.of(),
        row -> {
          double[] sums = new double[Summand.OF_PERIODS.size()];
          for (int i = 0; i < MonthlyDemand.SUMMANDS.size(); i++) {
            sums[MonthlyDemand.SUMMANDS.get(i).index()] = row.getDouble(5 + i);
          }
          tally
              .demand()
              .addHeld(
                  place(row),
                  LocalDate.ofEpochDay(row.getInt(4)),
                  Totals.ofPeriod(summand -> sums[summand.index()]));
        });
  }

  /**
   * Waits that begin in one month and end in one month add up like a single wait of their joint
   * size, from their mean beginning to their mean end, both weighted by size.
   */
  private void readWaits() throws SQLException {
    long origin = period().from();
    long[] bounds = tally.demand().bounds();
    String waits =
        "(SELECT *, greatest(eligible_time, %1$s) AS began, least(start_time, %2$s) AS ended FROM %3$s WHERE eligible_time > 0 AND eligible_time < least(start_time, %2$s) AND start_time > %1$s)"
            .formatted(origin, period().until(), rows.wholeAttempts());
    rows.forEach(
        "SELECT %s, %s, %s, %s FROM %s GROUP BY ALL"
            .formatted(
                PLACE,
                monthOf("began", bounds, 0, bounds.length - 1),
                monthOf("ended", bounds, 0, bounds.length - 1),
                IndexSchema.list(
                    List.of("queued_cores", "queued_cards"),
                    size ->
                        "sum(%1$s), sum(%1$s * (began - %2$s)), sum(%1$s * (ended - %2$s))"
                            .formatted(size, origin)),
                waits),
        List.of(),
        row -> {
          addWait(row, 6, row.getDouble(6), 0);
          addWait(row, 9, 0, row.getDouble(9));
        });
  }

  /** The size is in {@code column}, and the two weighted times follow it. */
  private void addWait(ResultSet row, int column, double cores, double cards) throws SQLException {
    double size = cores + cards;
    if (size > 0) {
      double origin = (double) period().from();
      double from = origin + row.getDouble(column + 1) / size;
      double until = origin + row.getDouble(column + 2) / size;
      tally.demand().addWait(place(row), from, until, cores, cards, false);
    }
  }

  /** SQL for the month that a second is in, of those from {@code first} up to {@code end}. */
  private static String monthOf(String second, long[] bounds, int first, int end) {
    int middle = (first + end) / 2;
    return middle == first
        ? "(" + first + ")::INTEGER"
        : "CASE WHEN %s < %s THEN %s ELSE %s END"
            .formatted(
                second,
                bounds[middle],
                monthOf(second, bounds, first, middle),
                monthOf(second, bounds, middle, end));
  }

  private static MonthlyDemand.Place place(ResultSet row) throws SQLException {
    return new MonthlyDemand.Place(row.getString(1), row.getString(2), row.getString(3));
  }

  private UsagePeriod period() {
    return tally.question().period();
  }
}
