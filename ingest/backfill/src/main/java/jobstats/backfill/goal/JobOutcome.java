package jobstats.backfill.goal;

import java.util.Locale;
import jobstats.core.js1.Js1;

/** What became of a job in a pass. */
public enum JobOutcome {
  STORED,
  SHORT,
  NO_DATA,
  KEPT,
  FAILED,
  /** It ended within the grace period, and its data is not all there yet. */
  WAITING,
  SAME,
  DIFFERENT;

  public static JobOutcome of(Js1 written) {
    return written.equals(Js1.SHORT) ? SHORT : written.equals(Js1.NONE) ? NO_DATA : STORED;
  }

  public String words() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
