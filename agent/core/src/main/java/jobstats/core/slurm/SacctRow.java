package jobstats.core.slurm;

import java.time.Instant;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.job.JobDetails;
import jobstats.core.job.JobState;
import jobstats.core.job.Sluid;
import jobstats.core.job.SlurmAmount;

/** One line of sacct. A field that was not asked for is empty. */
public record SacctRow(Map<Field, String> fields) {
  private static final Pattern CPU_TIME =
      Pattern.compile("(?:(\\d{1,9})-)?(?:(\\d{1,9}):)?(\\d{1,2}):(\\d{1,2}(?:\\.\\d{1,6})?)");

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

  public boolean hasEnded() {
    return number(Field.END) > 0;
  }

  /** The job of a row that has started. */
  public Job job(Instant now, boolean resized) {
    boolean running = !hasEnded();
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

  /** The details of a row that has started. Fields that were not asked for stay unknown. */
  public JobDetails details(Instant now, boolean resized) {
    Job job = job(now, resized);
    long minutes = number(Field.TIME_LIMIT);
    return new JobDetails(
        job,
        get(Field.USER),
        get(Field.ACCOUNT),
        get(Field.NAME),
        state(),
        get(Field.PARTITION),
        get(Field.QOS),
        minutes > 0 && minutes < Integer.MAX_VALUE
            ? OptionalLong.of(minutes * 60)
            : OptionalLong.empty(),
        requestedMemory(job.allocation()),
        cpuSeconds(),
        SlurmAmount.bytes(get(Field.MAX_RSS), 1));
  }

  /** TotalCPU, which is {@code [[D-]HH:]MM:SS[.mmm]}. Slurm prints 0 when it does not know. */
  public OptionalDouble cpuSeconds() {
    String text = get(Field.CPU_TIME);
    if (text.isEmpty()) {
      return OptionalDouble.empty();
    }
    Matcher time = CPU_TIME.matcher(text);
    double seconds =
        time.matches()
            ? ((part(time, 1) * 24 + part(time, 2)) * 60 + part(time, 3)) * 60 + part(time, 4)
            : 0;
    return seconds > 0 ? OptionalDouble.of(seconds) : OptionalDouble.empty();
  }

  private static double part(Matcher time, int group) {
    return time.group(group) == null ? 0 : Double.parseDouble(time.group(group));
  }

  /** Before Slurm 21.08, a last letter says whether the size is per core or per node. */
  private OptionalDouble requestedMemory(Allocation allocation) {
    String text = get(Field.REQUESTED_MEMORY);
    int times =
        text.endsWith("c") ? allocation.cpus() : text.endsWith("n") ? allocation.nodes() : 1;
    double bytes = SlurmAmount.bytes(text, SlurmAmount.MEBIBYTE).orElse(0) * times;
    return bytes > 0 ? OptionalDouble.of(bytes) : OptionalDouble.empty();
  }
}
