package jobstats.insight.energy;

/**
 * The energy of one kind of device over a whole job, before PUE.
 *
 * @param measured whether it comes from the devices' own readings, and not from a rating
 */
public record Part(double joules, boolean measured) {
  static final double JOULES_PER_KWH = 3.6e6;

  public double kwh() {
    return joules / JOULES_PER_KWH;
  }

  /** {@code measured} or {@code estimated}. */
  public String basis() {
    return measured ? "measured" : "estimated";
  }
}
