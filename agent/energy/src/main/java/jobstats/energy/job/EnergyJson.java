package jobstats.energy.job;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
    for (Map.Entry<String, Part> entry : energy.parts().entrySet()) {
      double joules = entry.getValue().joules();
      String mark = entry.getValue().basis() == Basis.MEASURED ? "" : ESTIMATED;
      fields.put(entry.getKey() + mark, joules, joules < 1000 ? 1 : 0);
    }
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
    for (Map.Entry<String, Map<String, Double>> node : energy.gpuWatts().entrySet()) {
      Fields watts = Json.object();
      node.getValue().forEach((gpu, mean) -> watts.put(gpu, mean, 2));
      nodes.put(node.getKey(), watts);
    }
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
    Map<String, Part> parts = new LinkedHashMap<>();
    for (String name : List.of("cpu", "dram", "gpu")) {
      amount(stored.at(name + ESTIMATED))
          .ifPresent(joules -> parts.put(name, new Part(joules * share * ran, Basis.ESTIMATED)));
      amount(stored.at(name))
          .ifPresent(joules -> parts.put(name, new Part(joules * share, Basis.MEASURED)));
    }
    Map<String, Map<String, Double>> watts = new LinkedHashMap<>();
    for (Map.Entry<String, Json> node : stored.at("gpu_w").members().entrySet()) {
      Map<String, Double> gpus = new LinkedHashMap<>();
      node.getValue()
          .members()
          .forEach((gpu, mean) -> amount(mean).ifPresent(w -> gpus.put(gpu, w)));
      watts.put(node.getKey(), gpus);
    }
    watts.values().removeIf(Map::isEmpty);
    double pue =
        amount(stored.at("pue"))
            .filter(value -> value >= 1 && value <= EnergyConfig.MOST_PUE)
            .orElse(1.0);
    List<Integer> shape =
        stored.at("shape").elements().stream()
            .map(level -> amount(level).orElse(0.0).intValue())
            .toList();
    return Optional.of(new JobEnergy(parts, pue, watts, shape)).filter(_ -> !parts.isEmpty());
  }

  private static Optional<Double> amount(Json value) {
    double number = value.number().orElse(-1);
    return number >= 0 && number < MOST ? Optional.of(number) : Optional.empty();
  }
}
