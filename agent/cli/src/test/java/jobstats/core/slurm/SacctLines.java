package jobstats.core.slurm;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Lets this module's tests make jobs from sacct's own forms. */
public final class SacctLines {
  private SacctLines() {}

  public static JobRecord job(Map<Field, String> fields, Instant now) {
    return new JobRecord(List.of(new SacctRow(fields)), true, now);
  }
}
