package jobstats.core.slurm;

import java.time.Instant;
import java.util.Map;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.job.JobState;
import jobstats.core.job.Sluid;
import jobstats.core.job.SlurmAmount;

/** One line of sacct. A field that was not asked for is empty. */
public record SacctRow(Map<Field, String> fields) {
  public String get(Field field) {
    return fields.getOrDefault(field, "");
  }

  /** The digits that the field starts with; 0 for Unknown, None and the like. */
  public long number(Field field) {
    String text = get(field);
    int digits = 0;
    while (digits < Math.min(18, text.length())
        && text.charAt(digits) >= '0'
        && text.charAt(digits) <= '9') {
      digits++;
    }
    return digits == 0 ? 0 : Long.parseLong(text, 0, digits, 10);
  }

  public long rawId() {
    return number(Field.RAW_ID);
  }

  public JobState state() {
    return JobState.parse(get(Field.STATE));
  }

  /** A pending job can show an expected start, and one cancelled while pending the time of that. */
  public boolean hasStarted() {
    return number(Field.START) > 0
        && state() != JobState.PENDING
        && !get(Field.NODE_LIST).equals("None assigned");
  }

  /** The job of a row that has started. */
  public Job job(Instant now, boolean resized) {
    boolean running = number(Field.END) == 0;
    return new Job(
        get(Field.CLUSTER),
        rawId(),
        get(Field.JOB_ID),
        Sluid.parse(get(Field.SLUID)),
        number(Field.START),
        running ? now.getEpochSecond() : number(Field.END),
        running,
        resized,
        Allocation.parse(get(Field.TRES), (int) SlurmAmount.count(get(Field.NODES)).orElse(1)),
        get(Field.NODE_LIST));
  }
}
