package jobstats.core.accounting;

import java.util.OptionalInt;
import jobstats.core.job.JobDetails;
import jobstats.core.job.JobState;
import jobstats.core.job.Row;
import jobstats.core.job.SlurmCounts;

/** One row of Slurm's job table, as a repository read it. {@link JobRecord} groups them. */
public interface AccountingRow {
  /** As sacct prints it: {@code 7}, {@code 7_3}, {@code 7_[4-9]} or {@code 7+1}. */
  String label();

  long rawId();

  JobState state();

  long submitted();

  /** 0 unless it has started. */
  long start();

  /** 0 unless it has ended. */
  long end();

  /** The AdminComment. */
  String comment();

  JobDetails details();

  /**
   * This row, which has started.
   *
   * @param resizedAt 0 unless it continues an earlier row
   */
  Row row(long resizedAt, boolean newest);

  default SlurmCounts counts() {
    return SlurmCounts.NONE;
  }

  /** Empty if unknown. */
  default String userComment() {
    return "";
  }

  default OptionalInt requestedGpus() {
    return OptionalInt.empty();
  }
}
