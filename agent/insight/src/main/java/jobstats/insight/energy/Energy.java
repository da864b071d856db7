package jobstats.insight.energy;

import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import jobstats.core.config.Config;
import jobstats.core.fault.Log;
import jobstats.core.job.Job;
import jobstats.core.json.Json;
import jobstats.insight.carbon.Carbon;
import jobstats.insight.carbon.Load;

/**
 * Gives jobs' energy and carbon without Prometheus: from a stored summary, else from accounting.
 * Make one and keep it; it is thread-safe.
 */
public final class Energy {
  private final EnergyCalculator calculator;
  private final Optional<Carbon> carbon;

  private Energy(EnergyCalculator calculator, Optional<Carbon> carbon) {
    this.calculator = calculator;
    this.carbon = carbon;
  }

  /** Fails if the {@code energy}, {@code gpus} or {@code carbon} section is broken. */
  public static Energy of(Config config, Log log, InstantSource clock) {
    return new Energy(
        EnergyCalculator.of(config, EnergyConfig.of(config), log), Carbon.of(config, log, clock));
  }

  /** The site's source of intensities, if it has one. */
  public Optional<Carbon> carbon() {
    return carbon;
  }

  /** What the job's summary holds, with estimates for what it lacks or if there is none. */
  public JobEnergy energy(Job job, Optional<Json.Obj> document) {
    return document
        .flatMap(EnergyJson::read)
        .map(stored -> calculator.completed(job, stored))
        .orElseGet(() -> calculator.estimated(job));
  }

  /** What was measured, with estimates for the rest. */
  public JobEnergy energy(PowerProfile profile) {
    return calculator.measured(profile);
  }

  /** As {@link #energy(Job, Optional)}, with the intensity weighted by time. */
  public EnergyBill bill(Job job, Optional<Json.Obj> document) {
    return new EnergyBill(
        job, energy(job, document), carbon.flatMap(grid -> grid.over(job.start(), job.end())));
  }

  /** The bill for {@code energy}, with the intensity weighted by the job's power over time. */
  public EnergyBill bill(JobEnergy energy, PowerProfile profile) {
    Job job = profile.job();
    double[] watts = profile.watts();
    // What was not measured is taken to be drawn evenly.
    double rest =
        Math.max(
            0,
            energy.parts().values().stream().mapToDouble(Part::joules).sum()
                    / (double) Math.max(1, job.seconds())
                - Arrays.stream(watts).average().orElse(0));
    List<Load> loads =
        IntStream.range(0, watts.length)
            .mapToObj(
                i ->
                    new Load(
                        job.start() + job.seconds() * i / watts.length,
                        job.start() + job.seconds() * (i + 1) / watts.length,
                        watts[i] + rest))
            .toList();
    return new EnergyBill(job, energy, carbon.flatMap(grid -> grid.over(loads)));
  }
}
