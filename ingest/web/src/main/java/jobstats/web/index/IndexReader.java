package jobstats.web.index;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import jobstats.core.sql.Database;
import jobstats.insight.diagnosis.Waste;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.Saving;
import jobstats.insight.usage.UsageKey;
import jobstats.insight.usage.UsagePeriod;
import jobstats.insight.usage.UsageQuestion;
import jobstats.insight.usage.UsageTally;

/** Adds the ended jobs of a scope to a tally. */
record IndexReader(Connection connection, UsageScope scope, UsageTally tally) {
  private static final int DEADLINE_SECONDS = 25;

  private interface RowSink {
    void accept(ResultSet row) throws SQLException;
  }

  /** No job has ended after {@code now}. */
  void read(long now) throws SQLException {
    UsageQuestion question = tally.question();
    for (int table = 0; table < question.groupings().size(); table++) {
      readTable(table, now);
    }
    String parts = IndexSchema.attemptsWithin(question.period().from(), question.period().until());
    String waste =
        "share * (wasted_core_hours + "
            + tally.config().gpuWeight()
            + "::DOUBLE * wasted_gpu_hours)";
    if (question.worst() > 0) {
      forEach(
          "SELECT * FROM %s WHERE %s ORDER BY %s DESC, raw_id DESC LIMIT %s"
              .formatted(parts, scope.sql(), waste, question.worst()),
          row -> tally.addCandidate(IndexSchema.fact(row).partIn(question.period())));
    }
    if (question.savings()) {
      forEach(
          ("SELECT \"user\", waste, count(*), sum(share * wasted_core_hours), sum(share *"
                  + " wasted_gpu_hours), arg_max(job_id, %1$s), max(%1$s) FROM %2$s WHERE waste <>"
                  + " 'none' AND %1$s > 0 AND %3$s GROUP BY 1, 2")
              .formatted(waste, parts, scope.sql()),
          row ->
              tally.addSaving(
                  new Saving(
                      row.getString(1),
                      Waste.named(row.getString(2)),
                      row.getLong(3),
                      row.getDouble(4),
                      row.getDouble(5),
                      row.getString(6),
                      row.getDouble(7))));
    }
  }

  private void readTable(int table, long now) throws SQLException {
    List<UsageKey> keys = tally.question().groupings().get(table);
    String columns = IndexSchema.list(keys, key -> column(key, keys));
    String rates = tally.config().byPartition().isEmpty() ? "''" : "\"partition\"";
    Map<Map.Entry<UsageKey, Integer>, String> times = new HashMap<>();
    forEach(
        "SELECT %s, %s, %s FROM (%s) WHERE %s GROUP BY ALL"
            .formatted(
                columns,
                rates,
                IndexSchema.list(Summand.OF_PERIODS, summand -> "sum(" + summand.key() + ")"),
                days(now),
                scope.sql()),
        row -> {
          String[] names = new String[keys.size()];
          for (int i = 0; i < names.length; i++) {
            names[i] =
                keys.get(i).isTime()
                    ? times.computeIfAbsent(
                        Map.entry(keys.get(i), row.getInt(i + 1)),
                        time -> time.getKey().of(LocalDate.ofEpochDay(time.getValue())))
                    : row.getString(i + 1);
          }
          double[] sums = new double[Summand.OF_PERIODS.size()];
          for (int i = 0; i < sums.length; i++) {
            sums[i] = row.getDouble(names.length + 2 + i);
          }
          tally.addSums(
              table,
              List.of(names),
              row.getString(names.length + 1),
              Totals.ofPeriod(summand -> sums[summand.index()]));
        });
  }

  /** The key's SQL. A week or a month is given by its first day; day 0 was a Thursday. */
  private static String column(UsageKey key, List<UsageKey> keys) {
    if (!key.isTime()) {
      return '"' + key.key() + '"';
    }
    if (key == UsageKey.DAY || keys.stream().filter(UsageKey::isTime).count() > 1) {
      return "day";
    }
    return key == UsageKey.WEEK
        ? "day - (day + 3) % 7"
        : "day + 1 - dayofmonth(DATE '1970-01-01' + day)::INTEGER";
  }

  /** Selects whole days from {@code days}, and a cut day at either end from {@code attempts}. */
  private String days(long now) {
    UsagePeriod period = tally.question().period();
    LocalDate first = period.day(period.from());
    LocalDate last = period.day(period.until() - 1);
    List<String> selects = new ArrayList<>();
    Set<Long> cut = new TreeSet<>();
    for (LocalDate day : new TreeSet<>(List.of(first, last))) {
      long from = Math.max(period.from(), period.midnight(day));
      long until = Math.min(period.until(), period.midnight(day.plusDays(1)));
      if (from > period.midnight(day) || until < Math.min(now, period.midnight(day.plusDays(1)))) {
        selects.add(IndexSchema.sumsOfDay(day.toEpochDay(), from, until));
        cut.add(day.toEpochDay());
      }
    }
    selects.add(
        "SELECT * FROM days WHERE day BETWEEN %s AND %s"
            .formatted(
                first.toEpochDay() + (cut.contains(first.toEpochDay()) ? 1 : 0),
                last.toEpochDay() - (cut.contains(last.toEpochDay()) ? 1 : 0)));
    return String.join(" UNION ALL BY NAME ", selects);
  }

  private void forEach(String sql, RowSink sink) throws SQLException {
    try (PreparedStatement statement = Database.prepare(connection, sql, scope.parameters())) {
      statement.setQueryTimeout(DEADLINE_SECONDS);
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          sink.accept(rows);
        }
      }
    }
  }
}
