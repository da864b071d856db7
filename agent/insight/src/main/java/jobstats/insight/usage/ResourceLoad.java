package jobstats.insight.usage;

import java.util.OptionalDouble;
import jobstats.core.json.Fields;
import jobstats.insight.assessment.ResourceHours;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;

/**
 * The hours of cores, or of whole cards, that jobs held and waited for.
 *
 * @param seen those of the held ones whose use is known
 * @param stillQueued those of the queued ones whose jobs have not started yet
 */
public record ResourceLoad(
    double held, double seen, double used, double wasted, double queued, double stillQueued) {
  static final ResourceLoad NONE = waiting(0, false);

  /** A job ends a little after its node goes down, and clocks differ. */
  private static final double TOLERANCE = 1.01;

  static ResourceLoad cores(Totals sums) {
    return of(sums.cores(), 1);
  }

  /** A slice's use counts as its part of a card, so the sums should be those of one model. */
  static ResourceLoad cards(Totals sums) {
    ResourceHours gpus = sums.gpus();
    return gpus.held() > 0 ? of(gpus, sums.get(Summand.CARD_HOURS) / gpus.held()) : NONE;
  }

  static ResourceLoad waiting(double hours, boolean still) {
    return new ResourceLoad(0, 0, 0, 0, hours, still ? hours : 0);
  }

  private static ResourceLoad of(ResourceHours hours, double scale) {
    return new ResourceLoad(
        scale * hours.held(),
        scale * Math.min(hours.held(), hours.seen()),
        scale * hours.used(),
        scale * hours.idle().orElse(0),
        0,
        0);
  }

  ResourceLoad plus(ResourceLoad other) {
    return new ResourceLoad(
        held + other.held,
        seen + other.seen,
        used + other.used,
        wasted + other.wasted,
        queued + other.queued,
        stillQueued + other.stillQueued);
  }

  /** If not, that capacity cannot be the one that these jobs ran on. */
  boolean fitsIn(double capacity) {
    return held <= capacity * TOLERANCE;
  }

  /** Whether nearly all that was held was measured. */
  boolean isAllSeen() {
    return seen >= 0.995 * held;
  }

  /** Empty if hours were held, and none was measured. */
  public OptionalDouble knownUsed() {
    return ifSeen(used);
  }

  public OptionalDouble knownWasted() {
    return ifSeen(wasted);
  }

  /** {@code unit} is {@code core_hours} or {@code card_hours}. */
  void putInto(Fields fields, String unit) {
    fields
        .put("allocated_" + unit, held, 4)
        .put("seen_" + unit, seen, 4)
        .putOrNull("used_" + unit, knownUsed(), 4)
        .putOrNull("wasted_" + unit, knownWasted(), 4)
        .put("queued_" + unit, queued, 4)
        .put("still_queued_" + unit, stillQueued, 4);
  }

  private OptionalDouble ifSeen(double hours) {
    return seen > 0 || held == 0 ? OptionalDouble.of(hours) : OptionalDouble.empty();
  }
}
