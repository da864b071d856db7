package jobstats.insight.guard;

/**
 * A time by two clocks, in milliseconds.
 *
 * @param steady never runs faster than time does, whatever is done to the wall clock
 */
record Moment(long wall, long steady) {
  /** The wall clock may be slewed by so much during a warning. */
  private static final long DRIFT_MILLIS = 60_000;

  long second() {
    return wall / 1000;
  }

  /** The whole seconds that have surely passed since {@code earlier}. */
  long since(Moment earlier) {
    return Math.floorDiv(Math.min(wall - earlier.wall, steady - earlier.steady), 1000);
  }

  boolean isSetBackSince(Moment earlier) {
    return wall < earlier.wall || wall - earlier.wall < steady - earlier.steady - DRIFT_MILLIS;
  }
}
