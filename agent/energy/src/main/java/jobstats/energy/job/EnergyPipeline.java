package jobstats.energy.job;

import java.util.ArrayList;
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
import jobstats.core.slurm.Slurm;
import jobstats.core.text.Figures;
import jobstats.energy.gpu.Inventories;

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

  /** The site's pipeline, which also stores energy if the {@code energy} section is valid. */
  public static Pipeline of(Config config, Metrics prometheus, Log log) {
    if (!EnergyConfig.isOn(config)) {
      return new Pipeline(prometheus);
    }
    try {

      return new Pipeline(
          prometheus,
          Optional.of(
              new EnergyPipeline(
                  new PowerMeter(prometheus, EnergyConfig.of(config)),
                  EnergyCalculator.of(config, new Inventories(new Slurm(config.slurm(), log))),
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

  /** Leaves out a job whose queries or estimate failed, so that it can be redone later. */
  @Override
  public Map<Job, Json> values(List<Job> jobs) {
    PowerMeter.Batch batch = meter.measure(jobs);
    if (Thread.currentThread().isInterrupted()) {
      return Map.of();
    }
    List<Failure> failures = new ArrayList<>(batch.failures().values());
    Map<Job, Json> values = new HashMap<>();
    batch
        .profiles()
        .forEach(
            (job, profile) -> {
              try {
                JobEnergy energy = calculator.measured(profile);
                if (energy.kwh().isPresent()) {
                  values.put(job, EnergyJson.write(energy, job));
                }
              } catch (Failure e) {
                failures.add(e);
              }
            });
    if (!failures.isEmpty()) {
      log.warn(
          "going on without energy for "
              + Figures.count(failures.size(), "job")
              + ", which `jobstats-ingest --redo energy` adds later: "
              + Failure.reason(failures.getFirst()));
    }
    return values;
  }
}
