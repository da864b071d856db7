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

  /**
   * Those that Slurm lists today, and their cards. Its events do not say where other cards were.
   */
  private double listedGpuNodes;

  private double listedCards;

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

  /** Of a node that Slurm lists today. */
  static Hardware ofNode(Allocation tres, Map<String, Double> likely) {
    Hardware size = of(tres, likely);
    size.listedCards = size.cards();
    size.listedGpuNodes = size.listedCards > 0 ? 1 : 0;
    return size;
  }

  /** Of a past time, whose nodes included those that have the size {@code today} now. */
  static Hardware ofPast(Allocation tres, Hardware today) {
    Hardware size = of(tres, today.cards);
    size.listedCards = Math.min(size.cards(), today.listedCards);
    size.listedGpuNodes = Math.min(Math.ceil(size.cards()), today.listedGpuNodes);
    return size;
  }

  /** Cards that have left count as if each of their nodes had {@code usualCards}. */
  double gpuNodes(int usualCards) {
    return Math.max(0, listedGpuNodes + (cards() - listedCards) / usualCards);
  }

  void add(Hardware other, double times) {
    cpus += other.cpus * times;
    listedGpuNodes += other.listedGpuNodes * times;
    listedCards += other.listedCards * times;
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
