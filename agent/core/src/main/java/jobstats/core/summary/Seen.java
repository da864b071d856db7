package jobstats.core.summary;

import java.util.Map;
import java.util.OptionalDouble;

/**
 * How much of its job a summary's samples saw.
 *
 * @param incomplete whether a node, a GPU or a long stretch of one's time has none
 * @param cpu the share of the time that has samples, over the summary's nodes; given only if it is
 *     incomplete
 * @param gpu the same over its GPUs
 * @param cpuSeconds by node, the seconds of the run in which its CPU time was counted; none if that
 *     is nearly all
 */
public record Seen(
    boolean incomplete, OptionalDouble cpu, OptionalDouble gpu, Map<String, Double> cpuSeconds) {
  public static final Seen ALL =
      new Seen(false, OptionalDouble.empty(), OptionalDouble.empty(), Map.of());

  /** With samples for less than this share of the time, the data is incomplete. */
  public static final double ENOUGH = 0.95;
}
