package jobstats.insight.capacity;

import java.util.Arrays;
import java.util.List;
import jobstats.energy.footprint.ClusterFootprint;

/** Gives a footprint the GPUs that its cluster had in each hour. */
public final class FootprintNodes {
  /** Keeps ten years within the native binary's heap. */
  private static final int HOURS_AT_ONCE = 8760;

  private FootprintNodes() {}

  /** {@code firstStart} is as for {@link ClusterNodes#supply}. */
  public static void add(ClusterFootprint footprint, ClusterNodes nodes, long firstStart) {
    int usualCards = footprint.fleet().server().gpus();
    long[] bounds = footprint.hourBounds();
    for (int first = 0; first < bounds.length - 1; first += HOURS_AT_ONCE) {
      long[] some =
          Arrays.copyOfRange(bounds, first, Math.min(bounds.length, first + HOURS_AT_ONCE + 1));
      int hour = first;
      for (Supply supply : nodes.supply(List.of(), some, firstStart).orElse(List.of())) {
        footprint.addNodes(
            hour++,
            supply.usable().gpuNodes(usualCards) + supply.down().gpuNodes(usualCards),
            supply.usable().cards() + supply.down().cards(),
            supply.usable().cards() - supply.asleep().cards());
      }
    }
  }
}
