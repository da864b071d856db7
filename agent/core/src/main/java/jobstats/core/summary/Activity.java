package jobstats.core.summary;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalDouble;

/**
 * What ran in a job, and what it read and wrote. What was not seen is empty.
 *
 * @param programs the cores that each of the busiest kept busy on average, the busiest first. A
 *     user chooses their names
 * @param runningThreads the mean number that ran or waited for a core, over all nodes
 * @param traffic of its nodes, in the time in which it had them alone
 * @param aloneShare that time, as a share of its nodes' time from 0 to 1
 */
public record Activity(
    Map<String, Double> programs,
    OptionalDouble runningThreads,
    Map<Channel, Traffic> traffic,
    OptionalDouble aloneShare) {
  public static final Activity NONE =
      new Activity(Map.of(), OptionalDouble.empty(), Map.of(), OptionalDouble.empty());

  private static final int MOST_PROGRAMS = 8;

  /** The few programs with the most cores, the busiest first. */
  public static Map<String, Double> busiest(Map<String, Double> cores) {
    Map<String, Double> programs = new LinkedHashMap<>();
    cores.entrySet().stream()
        .sorted(
            Map.Entry.<String, Double>comparingByValue()
                .reversed()
                .thenComparing(Map.Entry.comparingByKey()))
        .limit(MOST_PROGRAMS)
        .forEach(program -> programs.put(program.getKey(), program.getValue()));
    return programs;
  }
}
