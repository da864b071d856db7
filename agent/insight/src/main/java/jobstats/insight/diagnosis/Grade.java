package jobstats.insight.diagnosis;

import java.util.Locale;
import java.util.Optional;
import jobstats.insight.assessment.Share;

/** How a figure is coloured. */
public enum Grade {
  /** The figure is not judged, or the data is too thin for that. */
  NONE,
  GOOD,
  FAIR,
  BAD;

  /** For one node or GPU of a job with this grade. One above the job's mean is not to blame. */
  public Grade ofPart(Optional<Share> part, Optional<Share> whole) {
    return this != GOOD && percent(part) > percent(whole) ? NONE : this;
  }

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  private static long percent(Optional<Share> share) {
    return Math.round(share.map(Share::percent).orElse(0.0));
  }
}
