package jobstats.web.index;

import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import jobstats.insight.usage.UsageKey;
import jobstats.insight.usage.UsagePeriod;
import jobstats.insight.usage.UsageQuestion;

/**
 * The lines of a table that are read at once. A long table is cut along its first key, so that its
 * first lines need not wait for the others, and no more than a part is in memory.
 *
 * @param after only lines whose first key comes after this name, if that key is no time
 * @param upTo and up to this name
 * @param next what to go on after; empty if this is the last part
 */
record TablePart(
    UsagePeriod period, Optional<String> after, Optional<String> upTo, Optional<String> next) {
  private static final int LINES = 50_000;
  private static final int FIRST_LINES = 1000;

  static TablePart whole(UsagePeriod period) {
    return new TablePart(period, Optional.empty(), Optional.empty(), Optional.empty());
  }

  /**
   * The first part, or the one after a part's {@link #next}. A table that is not by time has only
   * one.
   */
  static TablePart of(IndexRows rows, UsageQuestion question, Optional<String> after)
      throws SQLException {
    List<UsageKey> keys = question.keys();
    if (keys.getFirst().isTime() == keys.getLast().isTime()) {
      return whole(question.period());
    }
    return keys.getFirst().isTime()
        ? ofTimes(rows, question, after)
        : ofNames(rows, question, after);
  }

  /** Whether more follows, or only the names after some are read. */
  boolean isCut() {
    return after.isPresent() || next.isPresent();
  }

  /** The condition on the first key's column, for {@link #parameters}. */
  String sql(String column) {
    return "TRUE"
        + (after.isPresent() ? " AND " + column + " > ?" : "")
        + (upTo.isPresent() ? " AND " + column + " <= ?" : "");
  }

  List<String> parameters() {
    return Stream.concat(after.stream(), upTo.stream()).toList();
  }

  private static TablePart ofNames(IndexRows rows, UsageQuestion question, Optional<String> after)
      throws SQLException {
    UsagePeriod period = question.period();
    List<UsageKey> keys = question.keys();
    TablePart rest = new TablePart(period, after, Optional.empty(), Optional.empty());
    String column = rows.column(keys.getFirst());
    int steps = period.steps(keys.getLast()).size();
    // For each name, at most so many lines come before it.
    NavigableMap<Long, String> names = new TreeMap<>();
    AtomicLong lines = new AtomicLong();
    rows.forEach(
        "SELECT %s, count(*) FROM %s WHERE %s GROUP BY 1 ORDER BY 1 LIMIT %s"
            .formatted(column, rows.sums(period, keys), rest.sql(column), LINES + 1),
        rest.parameters(),
        row -> names.put(lines.getAndAdd(Math.min(steps, row.getLong(2))), row.getString(1)));
    if (lines.get() <= LINES) {
      return rest;
    }
    Optional<String> last =
        Optional.of(
            names
                .headMap(after.isEmpty() ? FIRST_LINES : (long) LINES, false)
                .lastEntry()
                .getValue());
    return new TablePart(period, after, last, last);
  }

  /** Here {@code after} is a second since 1970. */
  private static TablePart ofTimes(IndexRows rows, UsageQuestion question, Optional<String> after)
      throws SQLException {
    UsagePeriod all = question.period();
    UsagePeriod period =
        all.part(
            Math.clamp(
                after
                    .filter(text -> text.matches("\\d{1,18}"))
                    .map(Long::valueOf)
                    .orElse(all.from()),
                all.from(),
                all.until() - 1),
            all.until());
    List<UsageKey> keys = question.keys();
    NavigableMap<Long, LocalDate> steps = new TreeMap<>();
    AtomicLong lines = new AtomicLong();
    rows.forEach(
        "SELECT %s, approx_count_distinct(%s) FROM %s GROUP BY 1 ORDER BY 1"
            .formatted(
                rows.column(keys.getFirst()), rows.column(keys.getLast()), rows.sums(period, keys)),
        List.of(),
        row ->
            steps.put(
                lines.getAndAdd(Math.max(1, row.getLong(2))),
                LocalDate.ofEpochDay(row.getLong(1))));
    Map.Entry<Long, LocalDate> later =
        steps.ceilingEntry(after.isEmpty() ? FIRST_LINES : (long) LINES);
    if (lines.get() <= LINES || later == null) {
      return whole(period);
    }
    long until = period.midnight(later.getValue());
    return new TablePart(
        period.part(period.from(), until),
        Optional.empty(),
        Optional.empty(),
        Optional.of("" + until));
  }
}
