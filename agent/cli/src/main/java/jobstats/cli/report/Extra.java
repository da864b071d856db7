package jobstats.cli.report;

/** What a report can do on request. */
public enum Extra {
  /** Ask Prometheus even if a summary is stored. */
  FORCE,
  TIMELINE,
  BATCH_SCRIPT
}
