package jobstats.insight.energy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.core.config.Config;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.job.Job;
import jobstats.core.json.Json;
import jobstats.core.pipeline.Pipeline;
import jobstats.core.pipeline.Supplement;
import jobstats.core.prometheus.Metrics;
import jobstats.insight.usage.Figures;

/** Adds each job's energy to its summary. */
public final class EnergyPipeline implements Supplement {
  private final PowerMeter meter;
  private final EnergyCalculator calculator;
  private final Log log;

  private EnergyPipeline(PowerMeter meter, EnergyCalculator calculator, Log log) {
    this.meter = meter;
    this.calculator = calculator;
    this.log = log;
  }

  /**
   * The site's pipeline. It stores energy if there is an {@code energy} section that can be read.
   */
  public static Pipeline of(Config config, Metrics prometheus, Log log) {
    if (!EnergyConfig.isOn(config)) {
      return new Pipeline(prometheus);
    }
    try {
      EnergyConfig energy = EnergyConfig.of(config);
      return new Pipeline(
          prometheus,
          Optional.of(
              new EnergyPipeline(
                  new PowerMeter(prometheus, energy),
                  EnergyCalculator.of(config, energy, log),
                  log)),
          log);
    } catch (Failure e) {
      log.warn(Failure.reason(e) + "\nSummaries go without energy until this is mended.");
      return new Pipeline(prometheus);
    }
  }

  @Override
  public String key() {
    return EnergyJson.KEY;
  }

  /**
   * A job whose queries failed gets no value: a stored estimate would pass for the best there is.
   */
  @Override
  public Map<Job, Json> values(List<Job> jobs) {
    PowerMeter.Batch batch = meter.measure(jobs, 1);
    if (Thread.currentThread().isInterrupted()) {
      return Map.of();
    }
    batch.failures().values().stream()
        .findFirst()
        .ifPresent(
            cause ->
                log.warn(
                    "going on without energy for "
                        + Figures.count(batch.failures().size(), "job")
                        + ", which `jobstats-ingest --redo energy` adds later: "
                        + Failure.reason(cause)));
    Map<Job, Json> values = new HashMap<>();
    batch
        .profiles()
        .forEach(
            (job, profile) -> {
              JobEnergy energy = calculator.measured(profile);
              if (energy.kwh().isPresent()) {
                values.put(job, EnergyJson.write(energy));
              }
            });
    return values;
  }
}
