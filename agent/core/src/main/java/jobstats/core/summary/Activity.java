package jobstats.core.summary;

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
}
