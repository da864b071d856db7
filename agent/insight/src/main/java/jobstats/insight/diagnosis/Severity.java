package jobstats.insight.diagnosis;

/** How much a note matters, the most first. */
public enum Severity {
  CRITICAL,
  WARNING,
  INFO
}
