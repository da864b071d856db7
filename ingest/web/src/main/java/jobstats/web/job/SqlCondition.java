package jobstats.web.job;

import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.accounting.JobQuery;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;
import jobstats.core.sql.Database;
import jobstats.web.identity.Visibility;

/** Part of a WHERE clause on the job table {@code j}, whose values stay parameters. */
record SqlCondition(String sql, List<Object> parameters) {
  static final String RESIZED = "j.state & " + JobState.RESIZING.code() + " > 0";

  private static final String STATE =
      "j.state & "
          + (0xff | JobState.REQUEUED.code() | JobState.RESIZING.code() | JobState.REVOKED.code());

  static SqlCondition of(String sql, Object... parameters) {
    return new SqlCondition(sql, List.of(parameters));
  }

  /** What a viewer sees, of the jobs whose name has this part. */
  static SqlCondition of(Visibility visibility, String namePart) {
    SqlCondition seen =
        new SqlCondition(visibility.sql("j.id_user", "j.account"), visibility.parameters());
    return namePart.isEmpty()
        ? seen
        : seen.and("j.job_name LIKE ? ESCAPE '!'", "%" + namePart.replaceAll("[!%_]", "!$0") + "%");
  }

  /** The job that an id names, and with {@code parts} those that it leads. */
  static SqlCondition of(JobId id, boolean parts) {
    String[] numbers = id.text().split("[_+]", -1);
    long first = Long.parseLong(numbers[0]);
    if (numbers.length == 1) {
      return parts
          ? of("(j.id_job = ? OR j.id_array_job = ? OR j.het_job_id = ?)", first, first, first)
          : of("j.id_job = ?", first);
    }
    return of(
        id.text().contains("_")
            ? "j.id_array_job = ? AND j.id_array_task = ?"
            : "j.het_job_id = ? AND j.het_job_offset = ?",
        first,
        Long.parseLong(numbers[1]));
  }

  /** A query's states and span, as slurmdbd reads them. */
  static SqlCondition ofTime(JobQuery query) {
    if (query.states().isEmpty()) {
      // With ids, a job counts from its submission, and otherwise from when it could start.
      return of(
              query.ids().isEmpty() ? "j.time_eligible BETWEEN 1 AND ?" : "j.time_submit <= ?",
              query.until() - 1)
          .and("(j.time_end = 0 OR j.time_end >= ?)", query.from());
    }
    return any(query.states().stream().sorted().map(state -> ofState(state, query)).toList());
  }

  private static SqlCondition ofState(JobState state, JobQuery query) {
    SqlCondition is = of(STATE + " = ?", state.code());
    if (state.isEnd()) {
      return is.and("j.time_end >= ? AND j.time_end < ?", query.from(), query.until());
    }
    if (state == JobState.RUNNING && query.until() != JobQuery.OPEN) {
      return of("j.time_start BETWEEN 1 AND ?", query.until() - 1)
          .and(any(List.of(is, of("j.time_end > ?", query.from()))));
    }
    // A row without an end runs, unless it waits or is suspended.
    return (state == JobState.RUNNING ? of(STATE + " NOT IN (0, 2)") : is).and("j.time_end = 0");
  }

  /** True if there is none. */
  static SqlCondition any(List<SqlCondition> all) {
    return new SqlCondition(
        all.isEmpty()
            ? "TRUE"
            : all.stream().map(SqlCondition::sql).collect(Collectors.joining(" OR ", "(", ")")),
        all.stream().flatMap(one -> one.parameters.stream()).toList());
  }

  SqlCondition and(String more, Object... values) {
    return and(of(more, values));
  }

  SqlCondition and(SqlCondition more) {
    return new SqlCondition(
        sql + " AND " + more.sql,
        Stream.concat(parameters.stream(), more.parameters.stream()).toList());
  }

  /** No further condition if there are no values. */
  SqlCondition andIn(String column, Collection<?> values) {
    return values.isEmpty()
        ? this
        : and(column + " IN " + Database.placeholders(values.size()), values.toArray());
  }

  /** The rows whose place is below this one for {@code <}, and above it for {@code >}. */
  SqlCondition and(char side, Cursor place) {
    return and(
        "j.time_end %1$s= ? AND (%2$s) %1$s (?, ?, ?)".formatted(side, Cursor.COLUMNS),
        place.end(),
        place.end(),
        place.eligible(),
        Database.unsigned(place.key()));
  }
}
