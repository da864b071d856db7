package jobstats.insight.assessment;

/** How far to go for a job's figures. */
public enum Effort {
  /** What is stored, with estimates of energy. Prometheus is not asked. */
  STORED,
  /** The same, else Slurm's own counts, unless the job was too short to be sampled. */
  STORED_OR_COUNTED,
  /** What is stored, else what Prometheus has, else Slurm's own counts. */
  MEASURE,
  /** The same, as if nothing were stored. */
  FRESH;

  boolean asksPrometheus() {
    return this == MEASURE || this == FRESH;
  }
}
