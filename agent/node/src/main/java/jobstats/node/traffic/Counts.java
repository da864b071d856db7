package jobstats.node.traffic;

/** Bytes, and operations on metadata. */
record Counts(double read, double written, double operations) {
  static final Counts ZERO = new Counts(0, 0, 0);

  Counts plus(Counts other) {
    return new Counts(read + other.read, written + other.written, operations + other.operations);
  }

  /** Whether all three are numbers, and none is less than in {@code earlier}. */
  boolean follows(Counts earlier) {
    return read >= earlier.read && written >= earlier.written && operations >= earlier.operations;
  }

  /** Nothing, if the counters were reset or could not be read. */
  Counts since(Counts earlier) {
    return follows(earlier)
        ? new Counts(
            read - earlier.read, written - earlier.written, operations - earlier.operations)
        : ZERO;
  }
}
