package jobstats.insight.diagnosis;

import java.util.Locale;

/** How a figure is coloured. */
public enum Grade {
  /** The figure is not judged, or the data is too thin for that. */
  NONE,
  GOOD,
  FAIR,
  BAD;

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
