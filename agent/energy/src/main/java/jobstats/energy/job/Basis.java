package jobstats.energy.job;

import java.util.Locale;

/** Whether energy comes from devices' own readings, or from their ratings. */
public enum Basis {
  MEASURED,
  ESTIMATED,
  PARTLY_MEASURED,
  UNKNOWN;

  static Basis of(boolean measured) {
    return measured ? MEASURED : ESTIMATED;
  }

  /** The basis of a sum. */
  Basis and(Basis other) {
    return this == UNKNOWN || this == other ? other : other == UNKNOWN ? this : PARTLY_MEASURED;
  }

  public String words() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
