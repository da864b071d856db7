package jobstats.energy.job;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * What a job drew.
 *
 * @param parts those of {@code cpu}, {@code dram} and {@code gpu} that are known, in that order
 * @param gpuWatts the mean measured power by node, then GPU; of a shared card, the job's share
 * @param shape the power in equal steps of its time, from 0 to 99; empty if it is even or unknown
 */
public record JobEnergy(
    Map<String, Part> parts,
    double pue,
    Map<String, Map<String, Double>> gpuWatts,
    List<Integer> shape) {
  static Map<String, Part> parts(Optional<Part> cpu, Optional<Part> dram, Optional<Part> gpu) {
    Map<String, Part> parts = new LinkedHashMap<>();
    cpu.ifPresent(part -> parts.put("cpu", part));
    dram.ifPresent(part -> parts.put("dram", part));
    gpu.ifPresent(part -> parts.put("gpu", part));
    return parts;
  }

  public Optional<Part> part(String name) {
    return Optional.ofNullable(parts.get(name));
  }

  /** The sum of the known parts, before PUE. */
  public Part sum() {
    Part sum = new Part(0, Basis.UNKNOWN);
    for (Part part : parts.values()) {
      sum = sum.plus(part);
    }
    return sum;
  }

  /** That sum times PUE, unless no part is known. */
  public OptionalDouble kwh() {
    return parts.isEmpty() ? OptionalDouble.empty() : OptionalDouble.of(pue * sum().kwh());
  }
}
