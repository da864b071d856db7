package jobstats.web.index;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jobstats.insight.diagnosis.Waste;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.Saving;
import jobstats.insight.usage.UsageConfig;
import jobstats.insight.usage.UsageKey;
import jobstats.insight.usage.UsageQuestion;
import jobstats.insight.usage.UsageTally;
import jobstats.insight.usage.WaitSample;

/** Adds what the index has of one part of a table to a tally. */
final class IndexReader {
  private final IndexRows rows;
  private final TablePart part;
  private final UsageTally tally;
  private final Map<Map.Entry<UsageKey, Integer>, String> times = new HashMap<>();

  IndexReader(IndexRows rows, TablePart part, UsageTally tally) {
    this.rows = rows;
    this.part = part;
    this.tally = tally;
  }

  void read() throws SQLException {
    UsageQuestion question = tally.question();
    tally.setClusters(rows.clusters());
    for (int table = 0; table < question.groupings().size(); table++) {
      for (UsageConfig.Span span : tally.config().spans(part.period())) {
        readSums(table, span);
      }
    }
    readWaits();
    // A part of a table has no total, and so none to set beside a capacity.
    if (!part.isCut() && question.capacity() != UsageQuestion.CapacityDetail.NONE) {
      new DemandReader(rows, tally).read();
    }
    String attempts = rows.attempts(part.period());
    String waste = waste(tally.config());
    if (question.worst() > 0) {
      rows.forEach(
          "SELECT * FROM %s ORDER BY %s DESC, raw_id DESC LIMIT %s"
              .formatted(attempts, waste, question.worst()),
          List.of(),
          row -> tally.addCandidate(IndexSchema.fact(row)));
    }
    if (question.savings()) {
      rows.forEach(
          "SELECT \"user\", waste, count(*), sum(wasted_core_hours), sum(wasted_gpu_hours), arg_max(job_id, (%1$s, cluster)), max(%1$s), arg_max(cluster, (%1$s, cluster)) FROM %2$s WHERE waste <> 'none' AND %1$s > 0 GROUP BY 1, 2"
              .formatted(waste, attempts),
          List.of(),
          row ->
              tally.addSaving(
                  new Saving(
                      row.getString(1),
                      Waste.named(row.getString(2)),
                      row.getLong(3),
                      row.getDouble(4),
                      row.getDouble(5),
                      tally.nameOf(row.getString(6), row.getString(8)),
                      row.getDouble(7))));
    }
  }

  /** The SQL of {@link UsageConfig#waste}. */
  static String waste(UsageConfig config) {
    return "wasted_core_hours + " + config.gpuWeight() + "::DOUBLE * wasted_gpu_hours";
  }

  private void readSums(int table, UsageConfig.Span span) throws SQLException {
    List<UsageKey> keys = tally.question().groupings().get(table);
    rows.forEach(
        "SELECT %s, %s, %s FROM %s WHERE %s GROUP BY ALL"
            .formatted(
                columns(keys),
                span.rates().byPartition().isEmpty() ? "''" : "\"partition\"",
                DaySums.SUMS,
                rows.sums(span.period(), keys),
                inPart()),
        part.parameters(),
        row -> {
          double[] sums = new double[Summand.OF_PERIODS.size()];
          for (int i = 0; i < sums.length; i++) {
            sums[i] = row.getDouble(keys.size() + 2 + i);
          }
          tally.addSums(
              table,
              line(row, keys),
              span.rates(),
              row.getString(keys.size() + 1),
              Totals.ofPeriod(summand -> sums[summand.index()]));
        });
  }

  /** Of a line, only a quarter of a year is in memory as text, and only one line as numbers. */
  private void readWaits() throws SQLException {
    List<UsageKey> keys = tally.keys();
    Map<List<String>, WaitSample> current = new HashMap<>();
    WaitSample total = new WaitSample();
    rows.forEach(
        "SELECT %1$s, string_agg(waits, ',') FROM %2$s WHERE waits IS NOT NULL AND %3$s GROUP BY %1$s, day // 92 ORDER BY %1$s"
            .formatted(columns(keys), rows.waits(part.period(), keys), inPart()),
        part.parameters(),
        row -> {
          List<String> line = line(row, keys);
          if (!current.containsKey(line)) {
            current.forEach(this::setWaits);
            current.clear();
          }
          addWaits(
              row.getString(keys.size() + 1),
              current.computeIfAbsent(line, _ -> new WaitSample()),
              total);
        });
    current.forEach(this::setWaits);
    if (!part.isCut() && total.size() > 0) {
      setWaits(List.of(), total);
    }
  }

  private void setWaits(List<String> line, WaitSample sample) {
    tally.setWaits(line, sample.waits());
  }

  private static void addWaits(String waits, WaitSample line, WaitSample total) {
    int wait = 0;
    for (int i = 0; i <= waits.length(); i++) {
      if (i < waits.length() && waits.charAt(i) != ',') {
        wait = 10 * wait + waits.charAt(i) - '0';
      } else {
        line.add(wait);
        total.add(wait);
        wait = 0;
      }
    }
  }

  private String columns(List<UsageKey> keys) {
    return IndexSchema.list(keys, rows::column);
  }

  private String inPart() {
    return part.sql(rows.column(tally.keys().getFirst()));
  }

  private List<String> line(ResultSet row, List<UsageKey> keys) throws SQLException {
    String[] names = new String[keys.size()];
    for (int i = 0; i < names.length; i++) {
      names[i] =
          keys.get(i).isTime()
              ? times.computeIfAbsent(
                  Map.entry(keys.get(i), row.getInt(i + 1)),
                  time -> time.getKey().of(LocalDate.ofEpochDay(time.getValue())))
              : row.getString(i + 1);
    }
    return List.of(names);
  }
}
