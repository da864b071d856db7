package jobstats.web.job;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.web.fault.Refusal;

/** A row's place in the order of Slurm's indexes: running jobs, then the latest to end. */
public record Cursor(long end, long eligible, long key) {
  private static final Pattern FORM = Pattern.compile("(\\d{1,18})-(\\d{1,18})-([0-9a-f]{1,16})");

  static final String COLUMNS = "j.time_end, j.time_eligible, j.job_db_inx";

  static Cursor of(ResultSet row) throws SQLException {
    return new Cursor(
        row.getLong("time_end"),
        row.getLong("time_eligible"),
        Long.parseUnsignedLong(row.getString("job_db_inx")));
  }

  public static Cursor parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw Refusal.badRequest("after must be the value of an earlier answer's next.");
    }
    return new Cursor(
        Long.parseLong(parts.group(1)),
        Long.parseLong(parts.group(2)),
        Long.parseUnsignedLong(parts.group(3), 16));
  }

  public String text() {
    return end + "-" + eligible + "-" + Long.toHexString(key);
  }
}
