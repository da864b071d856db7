package jobstats.web.gpu;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import jobstats.core.config.Decimal;
import jobstats.core.fault.Failure;
import jobstats.core.slurm.Slurm;
import jobstats.insight.gpu.GpuCatalogue;
import jobstats.insight.gpu.GpuModel;
import jobstats.insight.gpu.Gres;
import jobstats.insight.gpu.Inventory;
import jobstats.insight.gpu.Node;
import jobstats.web.job.Clusters;

/** Nodes and their GPUs' specifications. However many ask, slurmctld is asked once in 10 s. */
public final class Gpus {
  private final GpuCatalogue catalogue;
  private final LoadingCache<String, Supplier<Inventory>> inventories;

  /** All GPUs of one Gres type. */
  public record Kind(String type, Optional<GpuModel> model, int count, List<String> nodes) {
    public String figure(String key) {
      return model.map(known -> known.figures().get(key)).map(Decimal::plain).orElse("–");
    }
  }

  public Gpus(GpuCatalogue catalogue, Slurm slurm, Clusters clusters) {
    this.catalogue = catalogue;
    this.inventories =
        Caffeine.newBuilder()
            .expireAfterWrite(Duration.ofSeconds(10))
            .build(
                cluster -> {
                  try {
                    Inventory inventory =
                        Inventory.read(
                            slurm, Optional.of(cluster).filter(_ -> clusters.names().size() > 1));
                    return () -> inventory;
                  } catch (Failure e) {
                    // A controller in trouble is spared too.
                    return () -> {
                      throw e;
                    };
                  }
                });
  }

  public GpuCatalogue catalogue() {
    return catalogue;
  }

  /** The first of the node's GPUs that has a specification. */
  public Optional<GpuModel> ofNode(String cluster, String name) {
    return inventories.get(cluster).get().node(name).stream()
        .flatMap(node -> node.gpus().stream())
        .flatMap(gres -> catalogue.byGresType(gres.cwName()).stream())
        .findFirst();
  }

  public List<Kind> kinds(String cluster) {
    Map<String, Integer> counts = new TreeMap<>();
    Map<String, Set<String>> nodes = new HashMap<>();
    for (Node node : inventories.get(cluster).get().nodes()) {
      for (Gres gres : node.gpus()) {
        counts.merge(gres.cwName(), gres.number(), Integer::sum);
        nodes.computeIfAbsent(gres.cwName(), _ -> new LinkedHashSet<>()).add(node.name());
      }
    }
    return counts.entrySet().stream()
        .map(
            entry ->
                new Kind(
                    entry.getKey(),
                    catalogue.byGresType(entry.getKey()),
                    entry.getValue(),
                    List.copyOf(nodes.getOrDefault(entry.getKey(), Set.of()))))
        .toList();
  }
}
