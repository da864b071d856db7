package jobstats.core.slurm;

import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import jobstats.core.accounting.JobScope;
import jobstats.core.job.Allocation;
import jobstats.core.job.SlurmAmount;
import jobstats.core.job.TaskLabel;

/**
 * What the controller says of a job, or of an array's tasks that wait together. What is unset is
 * empty, or 0.
 *
 * @param label such as {@code 7}, {@code 7_[4-9%2]} or {@code 7+1}
 * @param reason one of Slurm's codes, or a sentence that it puts in the code's place
 * @param partitions with commas between them
 * @param timeLimit in seconds
 * @param eligible the time from which it may start, which can lie ahead
 * @param start for a job that waits, Slurm's estimate
 * @param dependency those not yet fulfilled, such as {@code afterok:6(unfulfilled)}
 * @param overSubscribe such as {@code OK} or {@code NO}
 */
public record QueueEntry(
    String label,
    String state,
    String reason,
    long uid,
    String user,
    String account,
    long association,
    String name,
    String partitions,
    String qos,
    String tres,
    long timeLimit,
    long submitted,
    long eligible,
    long start,
    long restarts,
    boolean held,
    String dependency,
    String reservation,
    String requiredNodes,
    String features,
    String licenses,
    String overSubscribe) {
  /** squeue's names for the components, in their order. */
  private static final List<String> FIELDS =
      List.of(
          ("JobArrayID State Reason UserID UserName Account AssocID Name Partition QOS tres-alloc"
               + " TimeLimit SubmitTime EligibleTime StartTime RestartCnt PriorityLong Dependency"
               + " Reservation ReqNodes Feature Licenses OverSubscribe")
              .split(" ", -1));

  private static final Set<String> WAITING =
      Set.of(
          "PENDING",
          "REQUEUED",
          "REQUEUE_HOLD",
          "REQUEUE_FED",
          "SPECIAL_EXIT",
          "RESV_DEL_HOLD",
          "EXPEDITING");

  /** The option that makes squeue end each field with {@code mark}. */
  static String format(String mark) {
    return FIELDS.stream()
        .map(field -> field + ":" + mark)
        .collect(Collectors.joining(",", "--Format=", ""));
  }

  static List<QueueEntry> parse(String output, String mark) {
    return Stream.of(output.split(mark, -1))
        .map(text -> text.equals("(null)") ? "" : text)
        .gather(Gatherers.windowFixed(FIELDS.size()))
        .filter(fields -> fields.size() == FIELDS.size())
        .map(fields -> of(fields.iterator()))
        .toList();
  }

  public boolean waits() {
    return WAITING.contains(state);
  }

  /** Whether it has got its nodes, and not given them up. */
  public boolean runs() {
    return state.equals("RUNNING") || state.equals("CONFIGURING");
  }

  public TaskLabel tasks() {
    return new TaskLabel(label);
  }

  public List<String> partitionNames() {
    return JobScope.items(partitions);
  }

  public Allocation request() {
    return Allocation.parse(tres, 1);
  }

  /** How much it asks of a TRES, in the unit of Slurm's limits, which for memory is MiB. */
  public long asks(String resource) {
    String amount = Scontrol.fields(tres.replace(',', ' ')).getOrDefault(resource, "");
    double unit = resource.equals("mem") ? SlurmAmount.MEBIBYTE : 1;
    return Math.round(SlurmAmount.bytes(amount, unit).orElse(0) / unit);
  }

  private static QueueEntry of(Iterator<String> field) {
    // Before the label stand the last line's end, and perhaps a line that names the cluster.
    String label = field.next();
    return new QueueEntry(
        label.substring(label.lastIndexOf('\n') + 1),
        field.next(),
        field.next(),
        number(field.next()),
        field.next(),
        field.next(),
        number(field.next()),
        field.next(),
        field.next(),
        field.next(),
        field.next(),
        (long) SlurmAmount.seconds(field.next()).orElse(0),
        number(field.next()),
        number(field.next()),
        number(field.next()),
        number(field.next()),
        field.next().equals("0"),
        field.next(),
        field.next(),
        field.next(),
        field.next(),
        field.next(),
        field.next());
  }

  private static long number(String text) {
    return text.matches("\\d{1,18}") ? Long.parseLong(text) : 0;
  }
}
