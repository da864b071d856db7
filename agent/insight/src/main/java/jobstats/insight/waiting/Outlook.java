package jobstats.insight.waiting;

/** Whether a job that waits can ever start. */
public enum Outlook {
  BY_ITSELF("Yes, with nothing changed."),
  AFTER_ACTION("Only after somebody acts."),
  NEVER("Not as it was submitted."),
  UNKNOWN("Unknown.");

  private final String words;

  Outlook(String words) {
    this.words = words;
  }

  /** The answer to "can it start?". */
  public String words() {
    return words;
  }
}
