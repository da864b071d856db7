package jobstats.core.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.js1.Js1;
import jobstats.core.sql.Database;
import jobstats.core.store.ExternalEntries.Span;

/**
 * Each attempt's summary, for some ids of one cluster. They are in {@code job_attempts}. An account
 * that cannot have that table keeps a spare row for each id in {@code job_summary}, with a line for
 * each attempt, under a name that no cluster can have.
 */
record AttemptRows(Connection connection, String cluster, Collection<Long> rawIds) {
  private static final int CLUSTER_WIDTH = 40;
  private static final Pattern LINE = Pattern.compile("(\\d{1,18}) (\\d{1,18}) (.*)");

  private record Line(long rawId, Span span, String comment) {}

  /** By raw id. A spare row is the newer, as a write to the table removes it. */
  Map<Long, SortedMap<Span, Js1>> read() throws SQLException {
    Map<Long, SortedMap<Span, Js1>> attempts = new HashMap<>();
    for (Line line : Stream.concat(fromTable().stream(), fromSpareRows().stream()).toList()) {
      Js1.in(line.comment())
          .ifPresent(
              comment ->
                  attempts
                      .computeIfAbsent(line.rawId(), _ -> new TreeMap<>())
                      .put(line.span(), comment));
    }
    return attempts;
  }

  /** Makes other writers of these spare rows wait, also of those that did not exist. */
  void lockSpareRows() throws SQLException {
    writeSpareRows(
        rawIds.stream().<List<?>>map(id -> List.of(spareName(), id, "")).toList(), "jobid = jobid");
  }

  void writeToSpareRows(SortedMap<Long, SortedMap<Span, Js1>> attempts) throws SQLException {
    List<List<?>> rows = new ArrayList<>();
    attempts.forEach((id, own) -> rows.add(List.of(spareName(), id, lines(own))));
    writeSpareRows(rows, "admin_comment = VALUES(admin_comment), updated_at = NOW()");
  }

  void writeToTable(SortedMap<Long, SortedMap<Span, Js1>> attempts) throws SQLException {
    List<List<?>> rows = new ArrayList<>();
    attempts.forEach(
        (id, own) ->
            own.forEach(
                (span, comment) ->
                    rows.add(List.of(cluster, id, span.start(), span.end(), comment.toString()))));
    Database.insert(
        connection,
        "job_attempts (cluster, jobid, time_start, time_end, admin_comment)",
        Database.placeholders(5),
        rows,
        " ON DUPLICATE KEY UPDATE admin_comment = VALUES(admin_comment)");
    Database.update(connection, "DELETE FROM job_summary" + ofThese(), key(spareName()));
  }

  private List<Line> fromTable() throws SQLException {
    try {
      return Database.query(
          connection,
          "SELECT jobid, time_start, time_end, admin_comment FROM job_attempts" + ofThese(),
          key(cluster),
          r -> new Line(r.getLong(1), new Span(r.getLong(2), r.getLong(3)), r.getString(4)));
    } catch (SQLException e) {
      if (!ExternalSchema.isOutOfReach(e)) {
        throw e;
      }
      return List.of();
    }
  }

  private List<Line> fromSpareRows() throws SQLException {
    return Database.query(
            connection,
            "SELECT jobid, COALESCE(admin_comment, '') FROM job_summary" + ofThese(),
            key(spareName()),
            r -> parse(r.getLong(1), r.getString(2)))
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  private void writeSpareRows(List<List<?>> rows, String change) throws SQLException {
    Database.insert(
        connection,
        "job_summary (cluster, jobid, admin_comment, created_at, updated_at)",
        "(?,?,?,NOW(),NOW())",
        rows,
        " ON DUPLICATE KEY UPDATE " + change);
  }

  private static String lines(SortedMap<Span, Js1> attempts) {
    return attempts.entrySet().stream()
        .map(one -> one.getKey().start() + " " + one.getKey().end() + " " + one.getValue())
        .collect(Collectors.joining("\n"));
  }

  private static List<Line> parse(long rawId, String text) {
    return text.lines()
        .map(LINE::matcher)
        .filter(Matcher::matches)
        .map(
            line ->
                new Line(
                    rawId,
                    new Span(Long.parseLong(line.group(1)), Long.parseLong(line.group(2))),
                    line.group(3)))
        .toList();
  }

  private String spareName() {
    return "~" + cluster.substring(0, Math.min(cluster.length(), CLUSTER_WIDTH - 1));
  }

  private String ofThese() {
    return " WHERE cluster = ? AND jobid IN " + Database.placeholders(rawIds.size());
  }

  private List<Object> key(String name) {
    return Stream.<Object>concat(Stream.of(name), rawIds.stream()).toList();
  }
}
