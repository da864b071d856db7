package jobstats.insight.assessment;

import java.util.Optional;
import java.util.OptionalDouble;

/** The part of something that was used. What was available is more than 0. */
public record Share(double used, double available) {
  /** The share, if both parts are known and there was something to use. */
  public static Optional<Share> of(OptionalDouble used, OptionalDouble available) {
    double part = used.orElse(-1);
    double whole = available.orElse(0);
    return part >= 0 && whole > 0 && Double.isFinite(100 * part / whole) && Double.isFinite(whole)
        ? Optional.of(new Share(part, whole))
        : Optional.empty();
  }

  public static Optional<Share> of(double used, double available) {
    return of(OptionalDouble.of(used), OptionalDouble.of(available));
  }

  public Share plus(Share other) {
    return new Share(used + other.used, available + other.available);
  }

  /** Over 100 where a job was not held to its allocation. */
  public double percent() {
    return 100 * used / available;
  }

  /** The sum of those that are known. */
  public static Optional<Share> sum(Optional<Share> total, Optional<Share> part) {
    return total.isPresent() && part.isPresent()
        ? Optional.of(total.get().plus(part.get()))
        : total.isPresent() ? total : part;
  }

  /** From 0 to 1. */
  public double unusedFraction() {
    return Math.max(0, 1 - used / available);
  }
}
