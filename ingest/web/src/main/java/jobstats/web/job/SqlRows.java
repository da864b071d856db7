package jobstats.web.job;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import jobstats.core.job.Ending;
import jobstats.core.job.JobDetails;
import jobstats.core.job.Row;
import jobstats.core.job.SlurmCounts;
import jobstats.core.job.Submission;
import jobstats.core.store.JobTable;

/** Reads rows with what {@link JobTable} leaves out: whose they are, and how they ended. */
record SqlRows(JobTable table, JobNames names, SqlSteps steps) {
  private static final String COLUMNS =
      ", "
          + Cursor.COLUMNS
          + ", j.id_user, j.id_assoc, j.id_qos, j.account, j.job_name, j.`partition`,"
          + " j.timelimit, j.time_submit, j.time_eligible, j.cpus_req, j.exit_code, j.kill_requid,"
          + " j.submit_line, j.work_dir";

  /** A row whose numbers are still to be named, which is done for all at once. */
  private record Unnamed(Cursor place, long association, long qos, JobDetails details) {}

  /** {@code texts} is whether to read the texts on how it ended, which a list has no use for. */
  List<SqlRow> where(String cluster, SqlCondition condition, boolean texts) {
    List<Map.Entry<Row, Unnamed>> rows =
        table.select(
            cluster,
            "j.deleted = 0 AND " + condition.sql(),
            condition.parameters(),
            COLUMNS + (texts ? textColumns(cluster) : ""),
            row -> read(row, texts));
    names.prefetch(rows.stream().map(row -> row.getValue().details().submission().uid()).toList());
    return rows.stream().map(row -> named(cluster, row.getKey(), row.getValue())).toList();
  }

  /** Before Slurm 23.02 adds the column failed_node, that name means the outer NULL. */
  private static String textColumns(String cluster) {
    return """
    , j.system_comment,
      (SELECT (SELECT failed_node FROM %s o WHERE o.job_db_inx = j.job_db_inx)
       FROM (SELECT NULL AS failed_node) absent) AS failed_node\
    """
        .formatted(JobTable.nameOf(cluster));
  }

  private SqlRow named(String cluster, Row row, Unnamed own) {
    String user = names.user(cluster, own.details().submission().uid(), own.association());
    return new SqlRow(
        row, own.place(), own.details().named(user, names.qos(own.qos())), SlurmCounts.NONE);
  }

  private static Unnamed read(ResultSet row, boolean texts) throws SQLException {
    // A number near 2^32 stands for no canceller.
    long canceller = row.getObject("kill_requid") == null ? -1 : row.getLong("kill_requid");
    return new Unnamed(
        Cursor.of(row),
        row.getLong("id_assoc"),
        row.getLong("id_qos"),
        new JobDetails(
            "",
            text(row, "account"),
            text(row, "job_name"),
            text(row, "partition"),
            "",
            JobDetails.limitOf(row.getLong("timelimit")),
            OptionalDouble.empty(),
            new Submission(
                row.getLong("id_user"),
                row.getLong("time_submit"),
                row.getLong("time_eligible"),
                text(row, "submit_line"),
                text(row, "work_dir"),
                (int) row.getLong("cpus_req")),
            Ending.ofStatus(
                row.getLong("exit_code"),
                canceller >= 0 && canceller < 0xfffffffeL
                    ? OptionalLong.of(canceller)
                    : OptionalLong.empty(),
                texts ? text(row, "failed_node") : "",
                texts ? text(row, "system_comment") : "")));
  }

  private static String text(ResultSet row, String column) throws SQLException {
    return Objects.requireNonNullElse(row.getString(column), "");
  }
}
