package jobstats.web.bundle;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * What an uploaded bundle says. Its text is anyone's, and its figures are not checked.
 *
 * @param seconds its run time, without suspensions
 * @param joules of processors, memory and GPUs; in our own bundles, estimated parts too
 * @param jobKwh with PUE, as {@code jobstats energy} has it; so is {@code jobGrams}
 * @param serverKwh the estimate for the whole servers, with PUE; {@code carbonGrams} is of this
 * @param watts one value for each period, under "Total", "CPU", "DRAM" and "GPU"
 */
public record Bundle(
    String jobId,
    BundleTime started,
    double seconds,
    EnergyBasis basis,
    OptionalDouble joules,
    OptionalDouble jobKwh,
    OptionalDouble jobGrams,
    OptionalDouble serverKwh,
    OptionalDouble carbonGrams,
    Optional<Rating> efficiency,
    List<Device> devices,
    double periodSeconds,
    Map<String, List<Double>> watts,
    List<Phase> phases) {

  /** Sentences on what the bundle leaves unknown. */
  public List<String> gaps() {
    List<String> gaps = new ArrayList<>();
    if (basis.equals(EnergyBasis.UNSTATED)) {
      gaps.add("It does not say whether its energy is measured, estimated or whole.");
    }
    if (jobKwh.isEmpty()) {
      gaps.add("It lacks the job's own energy and CO₂e with PUE.");
    }
    if (!started.utc() && !started.text().isEmpty()) {
      gaps.add("It does not name its time zone.");
    }
    if (watts.isEmpty()) {
      gaps.add("It has no measured power to plot.");
    }
    return gaps;
  }

  /** A socket or a GPU. */
  public record Device(
      String node, String name, String model, OptionalDouble joules, OptionalDouble tdp) {}

  /** A tagged part of the run, in seconds from its start. */
  public record Phase(
      String name, double startSeconds, double stopSeconds, OptionalDouble joules) {}
}
