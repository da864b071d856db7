package jobstats.web.bundle;

import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/**
 * What an uploaded bundle says. Its text is anyone's, and its figures are not checked.
 *
 * @param joules of processors, memory and GPUs; in our own bundles, estimated parts too
 * @param jobKwh with PUE, as {@code jobstats energy} has it; so is {@code jobGrams}
 * @param serverKwh the estimate for the whole servers, with PUE; {@code carbonGrams} is of this
 * @param efficiency from 0 to about 1, as {@link EfficiencyLabel} defines it
 * @param watts one value for each period, under "Total", "CPU", "DRAM" and "GPU"
 */
public record Bundle(
    String jobId,
    String started,
    double seconds,
    OptionalDouble joules,
    OptionalDouble jobKwh,
    OptionalDouble jobGrams,
    OptionalDouble serverKwh,
    OptionalDouble carbonGrams,
    OptionalDouble efficiency,
    List<Device> devices,
    double periodSeconds,
    Map<String, List<Double>> watts,
    List<Phase> phases) {

  /** A socket or a GPU. */
  public record Device(
      String node, String name, String model, OptionalDouble joules, OptionalDouble tdp) {}

  /** A tagged part of the run, in seconds from its start. */
  public record Phase(
      String name, double startSeconds, double stopSeconds, OptionalDouble joules) {}
}
