package jobstats.insight.assessment;

import java.util.Optional;
import java.util.OptionalDouble;

/**
 * The hours of one kind of resource, such as core-hours.
 *
 * @param seen those whose use is known
 * @param idle those of the held ones that were seen to be unused; empty if none was seen
 */
public record ResourceHours(double held, double seen, double used, OptionalDouble idle) {
  static final ResourceHours NONE = new ResourceHours(0, 0, 0, OptionalDouble.empty());

  /** A job with a shard sees a GPU that it does not hold, and so wastes none. */
  static ResourceHours of(double held, double seen, Optional<Share> share) {
    return share.isEmpty() || seen == 0
        ? new ResourceHours(held, 0, 0, OptionalDouble.empty())
        : new ResourceHours(
            held,
            seen,
            seen * share.get().percent() / 100,
            held > 0
                ? OptionalDouble.of(Math.min(held, seen) * share.get().unusedFraction())
                : OptionalDouble.empty());
  }

  ResourceHours plus(ResourceHours other) {
    return new ResourceHours(
        held + other.held,
        seen + other.seen,
        used + other.used,
        other.idle.isEmpty() ? idle : OptionalDouble.of(idle.orElse(0) + other.idle.getAsDouble()));
  }

  /** The idle hours, which are 0 if none were held. */
  public OptionalDouble wasted() {
    return held == 0 ? OptionalDouble.of(0) : idle;
  }

  public Optional<Share> usedShare() {
    return Share.of(used, seen);
  }

  public Optional<Share> seenShare() {
    return Share.of(Math.min(held, seen), held);
  }
}
