package jobstats.core.slurm;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import jobstats.core.accounting.Detail;

/** The fields that we ask of sacct, by its own names. One with no detail is always asked for. */
enum Field {
  JOB_ID("JobID"),
  RAW_ID("JobIDRaw"),
  SLUID("OriginalSLUID", Detail.CGROUP),
  /** The row's own, which names the cgroup of a job that was queued before an upgrade to 26.05. */
  ROW_SLUID("SLUID", Detail.CGROUP),
  CLUSTER("Cluster"),
  SUBMIT("Submit"),
  ELIGIBLE("Eligible", Detail.OWNER),
  START("Start"),
  END("End"),
  SUSPENDED("Suspended"),
  STATE("State"),
  NODES("NNodes"),
  NODE_LIST("NodeList"),
  /** Costs one more exchange with slurmdbd. */
  TRES("AllocTRES", Detail.ALLOCATION, Detail.COUNTS, Detail.STEPS),
  COMMENT("AdminComment", Detail.SUMMARY),
  SYSTEM_COMMENT("SystemComment", Detail.ENDING),
  /** Slurm keeps it only under {@code AccountingStoreFlags=job_comment}. */
  USER_COMMENT("Comment", Detail.REQUEST),
  USER("User", Detail.OWNER),
  UID("UID", Detail.USER_ID),
  ACCOUNT("Account", Detail.OWNER),
  NAME("JobName", Detail.OWNER, Detail.STEPS),
  PARTITION("Partition", Detail.OWNER),
  /** Costs one more exchange with slurmdbd. */
  QOS("QOS", Detail.QOS),
  TIME_LIMIT("TimelimitRaw", Detail.OWNER),
  REQUESTED_MEMORY("ReqMem", Detail.REQUEST, Detail.COUNTS, Detail.STEPS),
  REQUESTED_CPUS("ReqCPUS", Detail.REQUEST),
  REQUESTED_TRES("ReqTRES", Detail.REQUEST),
  SUBMIT_LINE("SubmitLine", Detail.REQUEST, Detail.SUBMISSION),
  DIRECTORY("WorkDir", Detail.REQUEST, Detail.SUBMISSION),
  EXIT_CODE("ExitCode", Detail.ENDING, Detail.STEPS),
  /** Before Slurm 25.11, sacct takes 128 off a code that is no less, so 139 is printed as 11. */
  LOW_EXIT_CODE("ExitCode", Detail.ENDING, Detail.STEPS),
  FAILED_NODE("FailedNode", Detail.ENDING),
  /** Summed from the steps. */
  CPU_TIME("TotalCPU", Detail.COUNTS, Detail.STEPS),
  /** Only steps have it. */
  MAX_RSS("MaxRSS", Detail.COUNTS, Detail.STEPS),
  /** Only steps have it: what their tasks wrote. */
  USAGE_OUT("TRESUsageOutTot", Detail.COUNTS, Detail.STEPS),
  /** The same for all but what they wrote. */
  USAGE("TRESUsageInTot", Detail.COUNTS, Detail.STEPS);

  private final String spelling;

  @SuppressWarnings("ImmutableEnumChecker") // Set.of gives an immutable set.
  private final Set<Detail> details;

  Field(String spelling, Detail... details) {
    this.spelling = spelling;
    this.details = Set.of(details);
  }

  /** Those that this release has for the details. Slurm is asked for its release only at need. */
  static List<Field> of(Set<Detail> wanted, Slurm slurm) {
    return Stream.of(values())
        .filter(field -> field.details.isEmpty() || !Collections.disjoint(field.details, wanted))
        .filter(
            field ->
                switch (field) {
                  case SLUID, ROW_SLUID -> slurm.version().hasSluids();
                  case FAILED_NODE -> slurm.version().namesFailedNode();
                  case EXIT_CODE -> slurm.version().printsWholeExitCodes();
                  case LOW_EXIT_CODE -> !slurm.version().printsWholeExitCodes();
                  default -> true;
                })
        .toList();
  }

  String spelling() {
    return spelling;
  }
}
