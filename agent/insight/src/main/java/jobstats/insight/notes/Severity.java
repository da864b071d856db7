package jobstats.insight.notes;

/** How much a note matters, the most first. */
public enum Severity {
  CRITICAL,
  WARNING,
  INFO
}
