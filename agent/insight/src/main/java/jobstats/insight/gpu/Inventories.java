package jobstats.insight.gpu;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import jobstats.core.fault.Failure;
import jobstats.core.slurm.Slurm;

/**
 * What slurmctld says of each cluster's nodes. It is asked when first needed, and then once an hour
 * at most.
 */
public final class Inventories {
  private static final Duration FRESH = Duration.ofHours(1);
  private static final Duration RETRY = Duration.ofSeconds(20);

  private record Answer(Supplier<Inventory> inventory, long untilNanos) {}

  private final Function<String, Inventory> source;
  private final Map<String, Answer> clusters = new HashMap<>();

  public Inventories(Slurm slurm) {
    this(cluster -> Inventory.read(slurm, Optional.of(cluster)));
  }

  public Inventories(Function<String, Inventory> byCluster) {
    this.source = byCluster;
  }

  /** A {@link Failure} if the controller does not answer, or has just failed to. */
  public synchronized Inventory of(String cluster) {
    Answer known = clusters.get(cluster);
    if (known == null || System.nanoTime() - known.untilNanos() > 0) {
      known = ask(cluster);
      clusters.put(cluster, known);
    }
    return known.inventory().get();
  }

  /** For a figure that has a usual value for nodes that are not known. */
  public Inventory orNone(String cluster) {
    try {
      return of(cluster);
    } catch (Failure _) {
      return Inventory.parse("");
    }
  }

  private Answer ask(String cluster) {
    try {
      Inventory inventory = source.apply(cluster);
      return new Answer(() -> inventory, System.nanoTime() + FRESH.toNanos());
    } catch (Failure e) {
      return new Answer(
          () -> {
            throw e;
          },
          System.nanoTime() + RETRY.toNanos());
    }
  }
}
