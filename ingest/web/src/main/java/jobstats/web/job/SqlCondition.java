package jobstats.web.job;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;
import jobstats.core.sql.Database;
import jobstats.core.store.JobTable;

/** Part of a WHERE clause on the job table {@code j}, whose values stay parameters. */
record SqlCondition(String sql, List<Object> parameters) {
  /** A resized job is listed once, under its last row. */
  static final String LAST_OF_ATTEMPT =
      JobTable.STARTED + " AND j.state & " + JobState.RESIZING.code() + " = 0";

  static SqlCondition of(String sql, Object... parameters) {
    return new SqlCondition(sql, List.of(parameters));
  }

  /** All of a search but its time. */
  static SqlCondition of(Search search) {
    SqlCondition all =
        of(LAST_OF_ATTEMPT)
            .and(
                search.sight().sql("j.id_user", "j.account"),
                search.sight().parameters().toArray());
    if (search.rule() == Search.Rule.RAN || search.rule() == Search.Rule.RAN_LAST) {
      // By the time at which it could start, as in sacct.
      all = all.and("j.time_eligible < ?", search.until());
    }
    if (search.rule() == Search.Rule.RAN_LAST && search.state().isEmpty()) {
      all =
          all.and(
              "NOT EXISTS (SELECT 1 FROM "
                  + JobTable.nameOf(search.cluster())
                  + " o WHERE o.id_job = j.id_job AND o.time_submit > j.time_submit AND o.deleted ="
                  + " 0 AND o.time_eligible > 0 AND o.time_eligible < ?)",
              search.until());
    }
    if (search.uid().isPresent()) {
      all = all.and("j.id_user = ?", search.uid().getAsLong());
    }
    return all.andIf(
            "j.state & "
                + (0xff
                    | JobState.REQUEUED.code()
                    | JobState.RESIZING.code()
                    | JobState.REVOKED.code())
                + " = ?",
            search.state().map(JobState::code))
        .andIf("j.account = ?", search.account())
        .andIf("j.`partition` = ?", search.partition())
        .andIf(
            "j.job_name LIKE ? ESCAPE '!'",
            search.name().map(part -> "%" + part.replaceAll("[!%_]", "!$0") + "%"));
  }

  static SqlCondition of(JobId id) {
    String[] parts = id.text().split("[_+]", -1);
    long first = Long.parseLong(parts[0]);
    if (parts.length == 1) {
      return of("j.id_job = ?", first);
    }
    return of(
        id.text().contains("_")
            ? "j.id_array_job = ? AND j.id_array_task = ?"
            : "j.het_job_id = ? AND j.het_job_offset = ?",
        first,
        Long.parseLong(parts[1]));
  }

  SqlCondition and(String more, Object... values) {
    return new SqlCondition(
        sql + " AND " + more, Stream.concat(parameters.stream(), Stream.of(values)).toList());
  }

  SqlCondition andIf(String more, Optional<?> value) {
    return value.map(present -> and(more, present)).orElse(this);
  }

  SqlCondition after(Optional<Cursor> cursor) {
    return cursor
        .map(
            place ->
                and(
                    "j.time_end <= ? AND (j.time_end, j.time_eligible, j.job_db_inx) < (?, ?, ?)",
                    place.end(),
                    place.end(),
                    place.eligible(),
                    Database.unsigned(place.key())))
        .orElse(this);
  }

  /** The rows that come before a place, in the same order. */
  SqlCondition before(Cursor place) {
    return and(
        "j.time_end >= ? AND (j.time_end, j.time_eligible, j.job_db_inx) > (?, ?, ?)",
        place.end(),
        place.end(),
        place.eligible(),
        Database.unsigned(place.key()));
  }
}
