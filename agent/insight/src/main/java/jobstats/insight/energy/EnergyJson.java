package jobstats.insight.energy;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;

/** Between {@link JobEnergy} and its key in a stored summary, where every character counts. */
public final class EnergyJson {
  public static final String KEY = "energy";

  private static final String ESTIMATED = "_est";
  private static final double MOST = 1e18;

  private EnergyJson() {}

  static Json write(JobEnergy energy) {
    Fields fields = Json.object();
    energy
        .parts()
        .forEach(
            (name, part) ->
                fields.put(
                    part.measured() ? name : name + ESTIMATED,
                    part.joules(),
                    part.joules() < 1000 ? 1 : 0));
    if (energy.pue() != 1) {
      fields.put("pue", energy.pue(), 4);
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

  /** The energy that a summary holds, if any. A value that makes no sense is unknown. */
  public static Optional<JobEnergy> read(Json.Obj document) {
    Json stored = document.at(KEY);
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
    return Optional.of(
            new JobEnergy(
                part(stored, "cpu"), part(stored, "dram"), part(stored, "gpu"), pue, watts))
        .filter(energy -> energy.kwh().isPresent());
  }

  private static Optional<Part> part(Json stored, String name) {
    return amount(stored.at(name))
        .map(joules -> new Part(joules, true))
        .or(() -> amount(stored.at(name + ESTIMATED)).map(joules -> new Part(joules, false)));
  }

  private static Optional<Double> amount(Json value) {
    double number = value.number().orElse(-1);
    return number >= 0 && number < MOST ? Optional.of(number) : Optional.empty();
  }
}
