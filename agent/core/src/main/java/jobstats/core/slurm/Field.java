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
  COMMENT("AdminComment");

  private final String spelling;

  Field(String spelling) {
    this.spelling = spelling;
  }

  String spelling() {
    return spelling;
  }
}
