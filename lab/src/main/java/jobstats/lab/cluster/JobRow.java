package jobstats.lab.cluster;

import java.util.List;

/** One attempt in Slurm's job table. Times are Unix seconds, and 0 until they have come. */
public record JobRow(long index, long rawId, long start, long end, String comment) {
  static final String COLUMNS =
      "job_db_inx, id_job, time_start, time_end, COALESCE(admin_comment, '')";

  static JobRow of(List<String> cells) {
    return new JobRow(
        Long.parseUnsignedLong(cells.get(0)),
        Long.parseLong(cells.get(1)),
        Long.parseLong(cells.get(2)),
        Long.parseLong(cells.get(3)),
        cells.get(4));
  }

  public boolean ended() {
    return end > 0;
  }
}
