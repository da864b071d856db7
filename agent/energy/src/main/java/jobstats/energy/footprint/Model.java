package jobstats.energy.footprint;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** One kind of GPU job on one kind of server, and the patterns in which people start it. */
public record Model(Instant start, Server server, Request job, List<UsagePattern> patterns) {
  /** One run of the job. Sizes are in bytes. */
  public record Request(
      Duration duration,
      double gpus,
      double ramBytes,
      double transferredBytes,
      double storedBytes) {
    static final Request DEFAULT = new Request(Duration.ofSeconds(1), 1, 50e6, 150e3, 100e3);
  }

  /** A step of a journey, which starts the job {@code calls} times. */
  public record Step(String name, Duration duration, double calls) {}

  /** Journeys of the same steps, made where the grid has {@code intensity} g/kWh. */
  @SuppressWarnings(
      "ArrayRecordComponent") // Years of hours are too many to box, and are never changed.
  public record UsagePattern(
      String name, double intensity, double[] hourlyStarts, List<Step> steps) {
    Duration journey() {
      return steps.stream().map(Step::duration).reduce(Duration.ZERO, Duration::plus);
    }
  }

  static double hours(Duration duration) {
    return ((double) duration.toSeconds() + duration.toNanosPart() / 1e9) / 3600;
  }
}
