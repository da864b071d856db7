package jobstats.web.job;

import jobstats.core.accounting.AccountingRow;
import jobstats.core.job.JobDetails;
import jobstats.core.job.JobState;
import jobstats.core.job.Row;
import jobstats.core.job.SlurmCounts;

/** A row of Slurm's job table, with its place in a list. */
record SqlRow(Row row, Cursor place, JobDetails details, SlurmCounts counts)
    implements AccountingRow {
  SqlRow withCounts(SlurmCounts counted) {
    return new SqlRow(row, place, details, counted);
  }

  @Override
  public String label() {
    return row.job().label();
  }

  @Override
  public long rawId() {
    return row.job().rawId();
  }

  @Override
  public JobState state() {
    return row.state();
  }

  @Override
  public long submitted() {
    return details.submission().time();
  }

  @Override
  public long start() {
    return row.job().nodeList().equals("None assigned") ? 0 : row.recordedStart();
  }

  @Override
  public long end() {
    return place.end();
  }

  @Override
  public String comment() {
    return row.comment();
  }

  /** The query has found both from the whole table. */
  @Override
  public Row row(long resizedAt, boolean newest) {
    return row;
  }
}
