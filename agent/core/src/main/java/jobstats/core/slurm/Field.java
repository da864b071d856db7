package jobstats.core.slurm;

import java.util.List;
import java.util.stream.Stream;
import jobstats.core.job.JobDetails;
import jobstats.core.job.SlurmCounts;

/** The fields that we ask of sacct, by its own names. */
public enum Field {
  JOB_ID("JobID"),
  RAW_ID("JobIDRaw"),
  SLUID("OriginalSLUID"),
  /** The row's own, which names the cgroup of a job that was queued before an upgrade to 26.05. */
  ROW_SLUID("SLUID"),
  CLUSTER("Cluster"),
  SUBMIT("Submit"),
  START("Start"),
  END("End"),
  SUSPENDED("Suspended"),
  STATE("State"),
  NODES("NNodes"),
  NODE_LIST("NodeList"),
  /** Costs one more exchange with slurmdbd. */
  TRES("AllocTRES"),
  COMMENT("AdminComment"),
  SYSTEM_COMMENT("SystemComment"),
  /** Slurm keeps it only under {@code AccountingStoreFlags=job_comment}. */
  USER_COMMENT("Comment"),
  USER("User"),
  UID("UID"),
  ACCOUNT("Account"),
  NAME("JobName"),
  PARTITION("Partition"),
  /** Costs one more exchange with slurmdbd. */
  QOS("QOS"),
  TIME_LIMIT("TimelimitRaw"),
  REQUESTED_MEMORY("ReqMem"),
  REQUESTED_CPUS("ReqCPUS"),
  REQUESTED_TRES("ReqTRES"),
  SUBMIT_LINE("SubmitLine"),
  DIRECTORY("WorkDir"),
  EXIT_CODE("ExitCode"),
  FAILED_NODE("FailedNode"),
  /** Summed from the steps. */
  CPU_TIME("TotalCPU"),
  /** Only steps have it. */
  MAX_RSS("MaxRSS"),
  /** Only steps have it: the sum over their tasks. */
  USAGE("TRESUsageInTot");

  /** What tells attempts apart and finds a stored summary, in one exchange with slurmdbd. */
  public static final List<Field> BRIEF =
      List.of(
          JOB_ID, RAW_ID, CLUSTER, SUBMIT, START, END, SUSPENDED, STATE, NODES, NODE_LIST, COMMENT);

  /** And what the pipeline needs. */
  public static final List<Field> MEASURABLE = plus(BRIEF, TRES, SLUID);

  /** All of {@link JobDetails} that costs no further exchange. */
  public static final List<Field> LISTED =
      plus(BRIEF, TRES, USER, ACCOUNT, NAME, PARTITION, TIME_LIMIT);

  public static final List<Field> DETAILED =
      plus(
          LISTED,
          UID,
          SLUID,
          QOS,
          REQUESTED_MEMORY,
          REQUESTED_CPUS,
          SUBMIT_LINE,
          DIRECTORY,
          EXIT_CODE,
          FAILED_NODE,
          SYSTEM_COMMENT);

  private final String spelling;

  Field(String spelling) {
    this.spelling = spelling;
  }

  public static List<Field> plus(List<Field> fields, Field... more) {
    return Stream.concat(fields.stream(), Stream.of(more)).distinct().toList();
  }

  /** With what {@link SlurmCounts} are made of, for which sacct has to read every step. */
  public static List<Field> withCounts(List<Field> fields) {
    return plus(fields, TRES, REQUESTED_MEMORY, CPU_TIME, MAX_RSS, USAGE);
  }

  String spelling() {
    return spelling;
  }
}
