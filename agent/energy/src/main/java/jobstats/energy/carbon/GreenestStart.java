package jobstats.energy.carbon;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The start at which a job is expected to emit least.
 *
 * @param gramsNow the mean intensity, in g/kWh, of a start at once
 * @param gramsThen that of a start at {@code start}
 */
public record GreenestStart(long start, double gramsNow, double gramsThen) {
  /** A saving below this is within a forecast's error, and not worth a wait. */
  private static final double LEAST_SAVING = 0.01;

  /** The earliest best start in the next {@code within}; empty if the forecast has a gap. */
  public static Optional<GreenestStart> of(
      List<Period> forecast, long now, Duration within, Duration runTime) {
    long reach = forecast.isEmpty() ? 0 : forecast.getLast().end() - now;
    // A job that would outlast the forecast is judged by its first hours.
    long length = Math.min(runTime.toSeconds(), Math.max(reach - within.toSeconds(), reach / 2));
    IntensitySeries timeline = IntensitySeries.of(forecast);
    Optional<Double> atOnce = timeline.over(now, now + length).map(Intensity::gramsPerKwh);
    if (atOnce.isEmpty()) {
      return Optional.empty();
    }
    GreenestStart none = new GreenestStart(now, atOnce.get(), atOnce.get());
    GreenestStart best = none;
    for (Period period : forecast) {
      long start = period.start();
      if (start > now && start <= now + within.toSeconds()) {
        double grams =
            timeline
                .over(start, start + length)
                .map(Intensity::gramsPerKwh)
                .orElse(Double.MAX_VALUE);
        best =
            grams < best.gramsThen - 1e-6 ? new GreenestStart(start, none.gramsNow, grams) : best;
      }
    }
    return Optional.of(best.saving() >= LEAST_SAVING ? best : none);
  }

  /** From 0 to 1. */
  public double saving() {
    return gramsNow > 0 ? 1 - gramsThen / gramsNow : 0;
  }
}
