package jobstats.core.slurm;

/** The fields that we ask of sacct, by its own names. */
public enum Field {
  JOB_ID("JobID"),
  RAW_ID("JobIDRaw"),
  SLUID("OriginalSLUID"),
  CLUSTER("Cluster"),
  SUBMIT("Submit"),
  START("Start"),
  END("End"),
  STATE("State"),
  NODES("NNodes"),
  NODE_LIST("NodeList"),
  /** Costs one more exchange with slurmdbd. */
  TRES("AllocTRES"),
  COMMENT("AdminComment"),
  USER("User"),
  ACCOUNT("Account"),
  NAME("JobName"),
  PARTITION("Partition"),
  /** Costs one more exchange with slurmdbd. */
  QOS("QOS"),
  TIME_LIMIT("TimelimitRaw"),
  REQUESTED_MEMORY("ReqMem"),
  /** Summed from the steps, so it is 0 under {@code -X}. */
  CPU_TIME("TotalCPU"),
  /** Only steps have it. */
  MAX_RSS("MaxRSS");

  private final String spelling;

  Field(String spelling) {
    this.spelling = spelling;
  }

  String spelling() {
    return spelling;
  }
}
