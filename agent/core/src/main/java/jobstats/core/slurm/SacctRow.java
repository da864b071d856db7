package jobstats.core.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;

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

  private final RowLayout layout;
  private final byte[] bytes;
  private final long now;
  private final SlurmCounts ofSteps;

  /** Kept, as readers ask often. They are immutable, so two threads may each make their own. */
  private @Nullable JobDetails details;

  private @Nullable JobState state;

  /** {@code now} is when it was printed, in seconds since 1970. */
  SacctRow(RowLayout layout, byte[] bytes, long now) {
    this(layout, bytes, now, SlurmCounts.NONE);
  }

  private SacctRow(RowLayout layout, byte[] bytes, long now, SlurmCounts ofSteps) {
    this.layout = layout;
    this.bytes = bytes;
    this.now = now;
    this.ofSteps = ofSteps;
  }

  /** This job's row, with what its steps add up to. */
  SacctRow withSteps(SlurmCounts counts) {
    return new SacctRow(layout, bytes, now, counts);
  }

  /** In the form of its {@link RowLayout}. Not to be changed. */
  byte[] bytes() {
    return bytes;
  }

  String get(Field field) {
    int start = layout.start(bytes, field);
    int end = layout.end(bytes, field);
    return start == end ? "" : new String(bytes, start, end - start, UTF_8);
  }

  /** Whether the field is this ASCII text. */
  private boolean is(Field field, String text) {
    int start = layout.start(bytes, field);
    boolean same = layout.end(bytes, field) - start == text.length();
    for (int i = 0; same && i < text.length(); i++) {
      same = bytes[start + i] == text.charAt(i);
    }
    return same;
  }

  /** Where the field has this ASCII character; -1 if it has none. */
  private int find(Field field, char wanted) {
    for (int at = layout.start(bytes, field), end = layout.end(bytes, field); at < end; at++) {
      if (bytes[at] == wanted) {
        return at;
      }
    }
    return -1;
  }

  /** The same for all rows of one id in one cluster. */
  long idKey() {
    int hash = 0;
    int end = layout.end(bytes, Field.CLUSTER);
    for (int at = layout.start(bytes, Field.CLUSTER); at < end; at++) {
      hash = 31 * hash + bytes[at];
    }
    return (long) hash << 32 | rawId();
  }

  /** The order in which sacct prints jobs: by submission, array, task and raw id. */
  static int compareAsPrinted(SacctRow one, SacctRow other) {
    int order = Long.compare(one.submitted(), other.submitted());
    order = order != 0 ? order : Long.compare(one.array(), other.array());
    order = order != 0 ? order : Long.compare(one.task(), other.task());
    return order != 0 ? order : Long.compare(one.rawId(), other.rawId());
  }

  private long array() {
    return find(Field.JOB_ID, '_') < 0 ? 0 : number(Field.JOB_ID);
  }

  /** An array's pending tasks come after the others. */
  private long task() {
    int mark = find(Field.JOB_ID, '_');
    return mark < 0 || find(Field.JOB_ID, '[') >= 0
        ? Long.MAX_VALUE
        : number(mark + 1, layout.end(bytes, Field.JOB_ID));
  }

  /** The digits that the field starts with; 0 for Unknown, None and the like. */
  long number(Field field) {
    return number(layout.start(bytes, field), layout.end(bytes, field));
  }

  private long number(int start, int end) {
    long number = 0;
    for (int at = start, last = Math.min(start + 18, end); at < last; at++) {
      int digit = bytes[at] - '0';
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
    JobState known = state;
    if (known == null) {
      known = JobState.parse(get(Field.STATE));
      state = known;
    }
    return known;
  }

  @Override
  public long submitted() {
    return number(Field.SUBMIT);
  }

  /** A pending job can show an expected start, and one cancelled while pending the time of that. */
  @Override
  public long start() {
    return state() == JobState.PENDING || is(Field.NODE_LIST, "None assigned")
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
    return find(Field.RAW_ID, '.') >= 0;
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
    Field code = layout.has(Field.LOW_EXIT_CODE) ? Field.LOW_EXIT_CODE : Field.EXIT_CODE;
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
    return layout.has(Field.EXIT_CODE) || layout.has(Field.LOW_EXIT_CODE);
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
    return is(field, "") || is(field, "00:00:00") ? 0 : SlurmAmount.seconds(get(field)).orElse(0);
  }

  private OptionalDouble requestedMemory() {
    double bytes = SlurmAmount.bytes(get(Field.REQUESTED_MEMORY), SlurmAmount.MEBIBYTE).orElse(0);
    return bytes > 0 ? OptionalDouble.of(bytes) : OptionalDouble.empty();
  }
}
