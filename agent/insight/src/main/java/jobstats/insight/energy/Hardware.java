package jobstats.insight.energy;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.insight.gpu.Inventory;
import jobstats.insight.gpu.Node;

/**
 * What slurmctld says of its nodes. It is asked when first needed, and then once an hour at most.
 */
final class Hardware {
  private static final Duration FRESH = Duration.ofHours(1);
  private static final Duration RETRY = Duration.ofMinutes(1);

  private final Function<String, Inventory> source;
  private final Log log;
  private final Map<String, Known> clusters = new HashMap<>();

  private record Known(Inventory inventory, long untilNanos) {}

  Hardware(Function<String, Inventory> byCluster, Log log) {
    this.source = byCluster;
    this.log = log;
  }

  synchronized Optional<Node> node(String cluster, String name) {
    Known known = clusters.get(cluster);
    if (known == null || System.nanoTime() - known.untilNanos() > 0) {
      known = ask(cluster);
      clusters.put(cluster, known);
    }
    return known.inventory().node(name);
  }

  private Known ask(String cluster) {
    try {
      return new Known(source.apply(cluster), System.nanoTime() + FRESH.toNanos());
    } catch (Failure e) {
      log.debug("estimating energy as if each CPU were a core: " + Failure.reason(e));
      return new Known(Inventory.parse(""), System.nanoTime() + RETRY.toNanos());
    }
  }
}
