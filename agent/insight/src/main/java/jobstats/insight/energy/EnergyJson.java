package jobstats.insight.energy;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import jobstats.core.job.Job;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;

/** Between {@link JobEnergy} and its key in a stored summary, where every character counts. */
public final class EnergyJson {
  public static final String KEY = "energy";

  private static final String ESTIMATED = "_est";
  private static final double MOST = 1e18;

  private EnergyJson() {}

  static Json write(JobEnergy energy, Job job) {
    Fields fields = Json.object();
    energy
        .parts()
        .forEach(
            (name, part) ->
                fields.put(
                    part.basis() == Basis.MEASURED ? name : name + ESTIMATED,
                    part.joules(),
                    part.joules() < 1000 ? 1 : 0));
    if (energy.pue() != 1) {
      fields.put("pue", energy.pue(), 4);
    }
    if (job.suspended() > 0) {
      fields.put("run_s", job.runSeconds());
    }
    if (!energy.shape().isEmpty()) {
      fields.put("shape", Json.array(energy.shape().stream().map(level -> Json.of(level))));
    }
    return fields.putIfAny("gpu_w", gpuWatts(energy)).build();
  }

  /** The mean power by node, then GPU. */
  public static Fields gpuWatts(JobEnergy energy) {
    Fields nodes = Json.object();
    energy
        .gpuWatts()
        .forEach(
            (node, gpus) -> {
              Fields watts = Json.object();
              gpus.forEach((gpu, mean) -> watts.put(gpu, mean, 2));
              nodes.put(node, watts);
            });
    return nodes;
  }

  /**
   * The energy that the job's summary holds, if any. A value that makes no sense is unknown.
   *
   * @param share how much of the summary's time is the job's own
   */
  public static Optional<JobEnergy> read(Json.Obj document, Job job, double share) {
    Json stored = document.at(KEY);
    if (stored == Json.Word.NULL) {
      return Optional.empty();
    }
    // The first release estimated over a suspension too.
    double ran =
        stored.at("run_s") == Json.Word.NULL && job.suspended() > 0
            ? (double) job.runSeconds() / job.span()
            : 1;
    Function<String, Optional<Part>> part =
        name ->
            amount(stored.at(name))
                .map(joules -> new Part(joules * share, Basis.MEASURED))
                .or(
                    () ->
                        amount(stored.at(name + ESTIMATED))
                            .map(joules -> new Part(joules * share * ran, Basis.ESTIMATED)));
    Map<String, Map<String, Double>> watts = new LinkedHashMap<>();
    stored
        .at("gpu_w")
        .members()
        .forEach(
            (node, gpus) ->
                gpus.members()
                    .forEach(
                        (gpu, mean) ->
                            amount(mean)
                                .ifPresent(
                                    value ->
                                        watts
                                            .computeIfAbsent(node, _ -> new LinkedHashMap<>())
                                            .put(gpu, value))));
    double pue =
        amount(stored.at("pue"))
            .filter(value -> value >= 1 && value <= EnergyConfig.MOST_PUE)
            .orElse(1.0);
    List<Integer> shape =
        stored.at("shape").elements().stream()
            .map(level -> amount(level).orElse(0.0).intValue())
            .toList();
    return Optional.of(
            new JobEnergy(
                JobEnergy.parts(part.apply("cpu"), part.apply("dram"), part.apply("gpu")),
                pue,
                watts,
                shape))
        .filter(energy -> energy.kwh().isPresent());
  }

  private static Optional<Double> amount(Json value) {
    double number = value.number().orElse(-1);
    return number >= 0 && number < MOST ? Optional.of(number) : Optional.empty();
  }
}
