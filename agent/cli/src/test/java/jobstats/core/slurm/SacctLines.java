package jobstats.core.slurm;

import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import jobstats.core.accounting.JobRecord;

/** Lets this module's tests make jobs from sacct's own forms. */
public final class SacctLines {
  private SacctLines() {}

  public static JobRecord job(Map<String, String> texts, Instant now) {
    Map<Field, String> fields = new EnumMap<>(Field.class);
    texts.forEach((field, text) -> fields.put(Field.valueOf(field), text));
    // Its memory is that of its one step.
    SacctRow row = new SacctRow(fields, now.getEpochSecond());
    return JobRecord.of(row.withSteps(row.step().counts()));
  }
}
