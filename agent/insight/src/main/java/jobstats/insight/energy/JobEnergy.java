package jobstats.insight.energy;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import jobstats.core.job.Job;

/**
 * What a job drew. A part that is unknown, or that the job does not have, is empty.
 *
 * @param gpuWatts the mean measured power by node, then GPU; of a shared card, the job's share
 */
public record JobEnergy(
    Optional<Part> cpu,
    Optional<Part> dram,
    Optional<Part> gpu,
    double pue,
    Map<String, Map<String, Double>> gpuWatts) {
  /** The known parts by their names, {@code cpu}, {@code dram} and {@code gpu}. */
  public Map<String, Part> parts() {
    Map<String, Part> parts = new LinkedHashMap<>();
    cpu.ifPresent(part -> parts.put("cpu", part));
    dram.ifPresent(part -> parts.put("dram", part));
    gpu.ifPresent(part -> parts.put("gpu", part));
    return parts;
  }

  /** The sum of the known parts times PUE, unless none is known. */
  public OptionalDouble kwh() {
    return cpu.isEmpty() && dram.isEmpty() && gpu.isEmpty()
        ? OptionalDouble.empty()
        : OptionalDouble.of(pue * (kwh(cpu) + kwh(dram) + kwh(gpu)));
  }

  private static double kwh(Optional<Part> part) {
    return part.isPresent() ? part.get().kwh() : 0;
  }

  /** {@code measured}, {@code estimated}, {@code partly measured} or {@code unknown}. */
  public String basis() {
    String basis = "unknown";
    for (Optional<Part> part : List.of(cpu, dram, gpu)) {
      if (part.isPresent() && !basis.equals(part.get().basis())) {
        basis = basis.equals("unknown") ? part.get().basis() : "partly measured";
      }
    }
    return basis;
  }

  /** Which of {@code cpu} and {@code gpu} the job had, but the sum lacks. */
  public List<String> missing(Job job) {
    List<String> missing = new ArrayList<>();
    if (cpu.isEmpty()) {
      missing.add("cpu");
    }
    if (gpu.isEmpty() && job.allocation().usesGpu()) {
      missing.add("gpu");
    }
    return missing;
  }
}
