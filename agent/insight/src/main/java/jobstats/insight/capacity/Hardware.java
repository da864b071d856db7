package jobstats.insight.capacity;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import jobstats.core.job.Allocation;
import jobstats.energy.gpu.Gres;

/**
 * CPUs and whole cards, or their hours. They are counted from Slurm's TRES, as those of jobs are,
 * so that both sides of a share know the same GPUs.
 */
public final class Hardware {
  /** The model of a card whose type Slurm does not tell. */
  public static final String UNTYPED = "gpu";

  private final Map<String, Double> cards = new TreeMap<>();
  private double cpus;

  /** {@code likely} names the cards that the TRES has no type for, unless it has more of them. */
  static Hardware of(Allocation tres, Map<String, Double> likely) {
    Hardware size = new Hardware();
    size.cpus = tres.cpus();
    tres.gpuTypes().forEach((type, count) -> size.cards.put(type, count * Gres.share(type)));
    double untyped = tres.untypedGpus();
    Map<String, Double> named = new TreeMap<>(likely);
    named.keySet().removeAll(tres.gpuTypes().keySet());
    if (sum(named) <= untyped) {
      size.cards.putAll(named);
      untyped -= sum(named);
    }
    if (untyped > 0) {
      size.cards.merge(UNTYPED, untyped, Double::sum);
    }
    return size;
  }

  void add(Hardware other, double times) {
    cpus += other.cpus * times;
    other.cards.forEach((model, count) -> cards.merge(model, count * times, Double::sum));
  }

  public double cpus() {
    return Math.max(0, cpus);
  }

  public double cards() {
    return Math.max(0, sum(cards));
  }

  public Map<String, Double> cardsByModel() {
    return Collections.unmodifiableMap(cards);
  }

  private static double sum(Map<String, Double> counts) {
    return counts.values().stream().mapToDouble(count -> count).sum();
  }
}
