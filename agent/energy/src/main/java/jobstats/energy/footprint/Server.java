package jobstats.energy.footprint;

import java.time.Duration;
import java.util.Locale;

/**
 * A GPU server. Power, memory and embodied carbon are of one GPU.
 *
 * @param restKg the embodied carbon of all but the GPUs
 * @param intensity of the server's own grid, in g/kWh
 */
public record Server(
    Type type,
    int gpus,
    double watts,
    double idleWatts,
    double ramBytes,
    double gpuKg,
    double restKg,
    Duration lifespan,
    double pue,
    double intensity) {
  /** e-footprint's defaults. A year has 8,766 hours. */
  public static final Server DEFAULT =
      new Server(
          Type.SERVERLESS, 4, 400, 50, 80e9, 150, 2500, Duration.ofHours(6 * 8766), 1.2, 400);

  /** How many servers a load keeps on. */
  public enum Type {
    /** Just the fraction that it needs. */
    SERVERLESS,
    /** Whole ones, hour by hour. */
    AUTOSCALING,
    /** Enough for the busiest hour, at all times. */
    ON_PREMISE;

    public String key() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** The embodied carbon of one hour of such a server with {@code gpuCount} GPUs. */
  public double kgPerHour(int gpuCount) {
    return embodiedKg(1, gpuCount);
  }

  /** That of so many hours of such servers, whose GPUs have {@code gpuHours} between them. */
  double embodiedKg(double serverHours, double gpuHours) {
    return (gpuHours * gpuKg + serverHours * restKg) / Model.hours(lifespan);
  }
}
