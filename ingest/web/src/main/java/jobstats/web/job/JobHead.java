package jobstats.web.job;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Objects;
import java.util.OptionalLong;
import jobstats.core.job.Ending;

/** What {@link JobTable} does not read of a row. */
record JobHead(
    Cursor place,
    long uid,
    String account,
    String name,
    String partition,
    long qos,
    long limitMinutes,
    long submitted,
    Ending ending,
    int requestedCpus,
    long association) {
  static final String COLUMNS =
      "j.job_db_inx, j.time_end, j.time_eligible, j.id_user, j.account, j.job_name, j.`partition`,"
          + " j.id_qos, j.timelimit, j.time_submit, j.exit_code, j.kill_requid, j.cpus_req,"
          + " j.id_assoc";

  /** From {@link #COLUMNS}, which stand after column {@code at}. */
  static JobHead of(ResultSet row, int at) throws SQLException {
    return new JobHead(
        new Cursor(
            row.getLong(at + 2),
            row.getLong(at + 3),
            Long.parseUnsignedLong(row.getString(at + 1))),
        row.getLong(at + 4),
        text(row, at + 5),
        text(row, at + 6),
        text(row, at + 7),
        row.getLong(at + 8),
        row.getLong(at + 9),
        row.getLong(at + 10),
        ending(row.getLong(at + 11), row.getObject(at + 12) == null ? -1 : row.getLong(at + 12)),
        (int) row.getLong(at + 13),
        row.getLong(at + 14));
  }

  /** {@code status} is as wait() gives it. A number near 2^32 stands for none. */
  private static Ending ending(long status, long canceller) {
    int known = status < 1 << 16 ? (int) status : 0;
    return new Ending(
        known >> 8,
        known & 0x7f,
        canceller >= 0 && canceller < 0xfffffffeL
            ? OptionalLong.of(canceller)
            : OptionalLong.empty(),
        "",
        "");
  }

  static String text(ResultSet row, int column) throws SQLException {
    return Objects.requireNonNullElse(row.getString(column), "");
  }
}
