package jobstats.insight.waiting;

/** Whether a job that waits can ever start, from the best answer to the worst. */
public enum Outlook {
  BY_ITSELF("Yes, with nothing changed."),
  UNKNOWN("Unknown."),
  AFTER_ACTION("Only after somebody acts."),
  NEVER("Not as it was submitted.");

  private final String words;

  Outlook(String words) {
    this.words = words;
  }

  /** The answer to "can it start?". */
  public String words() {
    return words;
  }
}
