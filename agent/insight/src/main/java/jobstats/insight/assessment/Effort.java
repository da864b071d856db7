package jobstats.insight.assessment;

/** How far to go for a job's figures. */
public enum Effort {
  /** What is stored, with estimates of energy. Prometheus is not asked. */
  STORED,
  /** What is stored, else what Prometheus has, else Slurm's own counts. */
  MEASURE,
  /** The same, as if nothing were stored. */
  FRESH
}
