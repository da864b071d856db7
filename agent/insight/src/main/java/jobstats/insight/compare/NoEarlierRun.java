package jobstats.insight.compare;

import jobstats.core.fault.Failure;

/** A job has no run to be put beside, unless one is named. */
public final class NoEarlierRun extends Failure {
  private final String why;

  NoEarlierRun(String why, String label) {
    super(why + " Name a job to compare it with, as in `jobstats compare " + label + " OTHER`.");
    this.why = why;
  }

  /** The first sentence, which names no command. */
  public String why() {
    return why;
  }
}
