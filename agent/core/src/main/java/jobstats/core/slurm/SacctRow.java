package jobstats.core.slurm;

import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.accounting.AccountingRow;
import jobstats.core.job.Allocation;
import jobstats.core.job.Ending;
import jobstats.core.job.Job;
import jobstats.core.job.JobDetails;
import jobstats.core.job.JobState;
import jobstats.core.job.JobStep;
import jobstats.core.job.Row;
import jobstats.core.job.Sluid;
import jobstats.core.job.SlurmAmount;
import jobstats.core.job.SlurmCounts;
import jobstats.core.job.Submission;
import org.jspecify.annotations.Nullable;

/** One line of sacct. A field that was not asked for is empty. */
final class SacctRow implements AccountingRow {
  private static final Pattern SIGNAL = Pattern.compile("\\d+:(\\d{1,3})");
  private static final Pattern CANCELLER = Pattern.compile("CANCELLED by (\\d{1,10})");

  private final Map<Field, String> fields;
  private final long now;
  private final SlurmCounts ofSteps;

  /** Kept, as readers ask often. It is immutable, so two threads may each make their own. */
  private @Nullable JobDetails details;

  /** {@code now} is when it was printed, in seconds since 1970. */
  SacctRow(Map<Field, String> fields, long now) {
    this(fields, now, SlurmCounts.NONE);
  }

  private SacctRow(Map<Field, String> fields, long now, SlurmCounts ofSteps) {
    this.fields = fields;
    this.now = now;
    this.ofSteps = ofSteps;
  }

  /** This job's row, with what its steps add up to. */
  SacctRow withSteps(SlurmCounts counts) {
    return new SacctRow(fields, now, counts);
  }

  String get(Field field) {
    return fields.getOrDefault(field, "");
  }

  /** The digits that the field starts with; 0 for Unknown, None and the like. */
  long number(Field field) {
    String text = get(field);
    long number = 0;
    for (int i = 0, end = Math.min(18, text.length()); i < end; i++) {
      int digit = text.charAt(i) - '0';
      if (digit < 0 || digit > 9) {
        break;
      }
      number = 10 * number + digit;
    }
    return number;
  }

  @Override
  public String label() {
    return get(Field.JOB_ID);
  }

  @Override
  public long rawId() {
    return number(Field.RAW_ID);
  }

  @Override
  public JobState state() {
    return JobState.parse(get(Field.STATE));
  }

  @Override
  public long submitted() {
    return number(Field.SUBMIT);
  }

  /** A pending job can show an expected start, and one cancelled while pending the time of that. */
  @Override
  public long start() {
    return state() == JobState.PENDING || get(Field.NODE_LIST).equals("None assigned")
        ? 0
        : number(Field.START);
  }

  @Override
  public long end() {
    return number(Field.END);
  }

  @Override
  public String comment() {
    return get(Field.COMMENT);
  }

  @Override
  public String userComment() {
    return get(Field.USER_COMMENT);
  }

  @Override
  public OptionalInt requestedGpus() {
    String tres = get(Field.REQUESTED_TRES);
    return tres.isEmpty() ? OptionalInt.empty() : OptionalInt.of(Allocation.parse(tres, 1).gpus());
  }

  boolean isStep() {
    return get(Field.RAW_ID).indexOf('.') >= 0;
  }

  @Override
  public Row row(long resizedAt, boolean newest) {
    Job job =
        new Job(
            get(Field.CLUSTER),
            rawId(),
            get(Field.JOB_ID),
            Sluid.parse(get(Field.SLUID)).or(() -> Sluid.parse(get(Field.ROW_SLUID))),
            Math.max(resizedAt, number(Field.START)),
            end() > 0 ? end() : now,
            (long) seconds(Field.SUSPENDED),
            end() == 0,
            resizedAt > 0,
            allocation(),
            get(Field.NODE_LIST));
    return new Row(
        job, OptionalLong.empty(), state(), get(Field.COMMENT), newest, number(Field.START));
  }

  Allocation allocation() {
    return Allocation.parse(get(Field.TRES), (int) SlurmAmount.count(get(Field.NODES)).orElse(1));
  }

  @Override
  public JobDetails details() {
    JobDetails known = details;
    if (known == null) {
      known = readDetails();
      details = known;
    }
    return known;
  }

  private JobDetails readDetails() {
    return new JobDetails(
        get(Field.USER),
        get(Field.ACCOUNT),
        get(Field.NAME),
        get(Field.PARTITION),
        get(Field.QOS),
        JobDetails.limitOf(number(Field.TIME_LIMIT)),
        requestedMemory(),
        new Submission(
            number(Field.UID),
            number(Field.SUBMIT),
            number(Field.ELIGIBLE),
            get(Field.SUBMIT_LINE),
            get(Field.DIRECTORY),
            (int) SlurmAmount.count(get(Field.REQUESTED_CPUS)).orElse(0)),
        ending());
  }

  private Ending ending() {
    Field code = fields.containsKey(Field.LOW_EXIT_CODE) ? Field.LOW_EXIT_CODE : Field.EXIT_CODE;
    if (get(code).isEmpty()) {
      return Ending.UNKNOWN;
    }
    Matcher signal = SIGNAL.matcher(get(code));
    Matcher canceller = CANCELLER.matcher(get(Field.STATE));
    return new Ending(
        (int) number(code),
        code == Field.LOW_EXIT_CODE,
        signal.matches() ? Integer.parseInt(signal.group(1)) : 0,
        canceller.matches()
            ? OptionalLong.of(Long.parseLong(canceller.group(1)))
            : OptionalLong.empty(),
        get(Field.FAILED_NODE),
        get(Field.SYSTEM_COMMENT));
  }

  /** sacct adds up the steps' CPU times before it rounds them. */
  @Override
  public SlurmCounts counts() {
    double cpu = seconds(Field.CPU_TIME);
    return cpu == ofSteps.cpuSeconds() ? ofSteps : ofSteps.withCpuSeconds(cpu);
  }

  /** Whether its steps say how they ended. */
  boolean hasEndings() {
    return fields.containsKey(Field.EXIT_CODE) || fields.containsKey(Field.LOW_EXIT_CODE);
  }

  /** This row, which is a step's. */
  JobStep step() {
    String id = get(Field.RAW_ID);
    long start = number(Field.START);
    long span = start == 0 ? 0 : (end() > 0 ? end() : now) - start;
    return new JobStep(
        id.substring(id.indexOf('.') + 1),
        get(Field.NAME),
        start,
        end(),
        Math.max(0, span - (long) seconds(Field.SUSPENDED)),
        state(),
        ending(),
        new SlurmCounts(
            seconds(Field.CPU_TIME),
            peakBytes(),
            amount(Field.USAGE, "gres/gpuutil"),
            amount(Field.USAGE, "gres/gpumem"),
            amount(Field.USAGE, "fs/disk"),
            amount(Field.USAGE_OUT, "fs/disk")));
  }

  /** The sum of the tasks' peaks. Failing that, each node is taken to have had the largest task. */
  private double peakBytes() {
    double sum = amount(Field.USAGE, "mem");
    return sum > 0 || get(Field.MAX_RSS).isEmpty()
        ? sum
        : SlurmAmount.bytes(get(Field.MAX_RSS), 1).orElse(0) * allocation().nodes();
  }

  private double amount(Field field, String key) {
    return SlurmAmount.in(get(field), key);
  }

  /** 0 if the field is no length of time. */
  private double seconds(Field field) {
    String text = get(field);
    return text.isEmpty() || text.equals("00:00:00") ? 0 : SlurmAmount.seconds(text).orElse(0);
  }

  private OptionalDouble requestedMemory() {
    double bytes = SlurmAmount.bytes(get(Field.REQUESTED_MEMORY), SlurmAmount.MEBIBYTE).orElse(0);
    return bytes > 0 ? OptionalDouble.of(bytes) : OptionalDouble.empty();
  }
}
