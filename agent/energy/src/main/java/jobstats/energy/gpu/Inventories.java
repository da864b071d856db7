package jobstats.energy.gpu;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import jobstats.core.fault.Failure;
import jobstats.core.slurm.Slurm;

/**
 * What slurmctld says of each cluster's nodes. It is asked when first needed, and then only when
 * its answer is no longer fresh.
 */
public final class Inventories {

  private static final Duration RETRY = Duration.ofSeconds(20);

  private record Known(Supplier<Inventory> inventory, long untilNanos) {}

  private final Function<String, Inventory> source;
  private final Duration fresh;
  private final Map<String, Known> clusters = new ConcurrentHashMap<>();
  private final Map<String, Object> locks = new ConcurrentHashMap<>();

  public Inventories(Slurm slurm) {
    this(cluster -> Inventory.read(slurm, Optional.of(cluster)), Duration.ofHours(1));
  }

  public Inventories(Function<String, Inventory> byCluster, Duration fresh) {
    this.source = byCluster;
    this.fresh = fresh;
  }

  /** A {@link Failure} if the controller does not answer, or has just failed to. */
  public Inventory of(String cluster) {
    // A controller that is down keeps nobody from asking for another cluster.
    synchronized (locks.computeIfAbsent(cluster, _ -> new Object())) {
      Known known = clusters.get(cluster);
      if (known == null || System.nanoTime() - known.untilNanos() > 0) {
        known = ask(cluster);
        clusters.put(cluster, known);
      }
      return known.inventory().get();
    }
  }

  /** For a figure that has a usual value for nodes that are not known. */
  public Inventory orNone(String cluster) {
    try {
      return of(cluster);
    } catch (Failure _) {
      return Inventory.parse("");
    }
  }

  private Known ask(String cluster) {
    try {
      Inventory inventory = source.apply(cluster);
      return new Known(() -> inventory, System.nanoTime() + fresh.toNanos());
    } catch (Failure e) {
      return new Known(
          () -> {
            throw e;
          },
          System.nanoTime() + Math.min(RETRY.toNanos(), fresh.toNanos()));
    }
  }
}
