package jobstats.cli.usage;

import java.util.List;
import java.util.Optional;
import jobstats.cli.command.Site;
import jobstats.core.fault.Failure;
import jobstats.energy.gpu.Inventory;
import jobstats.insight.usage.Capacity;
import jobstats.insight.usage.UsageSelection;

/** Asks Slurm what the clusters of an answer could have given. */
final class CapacitySource {
  private CapacitySource() {}

  /** Empty unless the answer has every job of its partitions, or of its cluster. */
  static Optional<Capacity> of(Site site, UsageSelection selection, UsageAnswer answer) {
    if (!selection.owners().isWhole() || answer.narrowed()) {
      return Optional.empty();
    }
    try {
      List<String> clusters = UsageClusters.named(site, selection.clusters());
      if (clusters.size() > 1) {
        return Optional.empty();
      }
      Optional<String> cluster =
          clusters.stream().filter(name -> !name.equals(site.slurm().localCluster())).findFirst();
      Inventory nodes = Inventory.read(site.slurm(), cluster);
      long now = site.clock().instant().getEpochSecond();
      return Capacity.of(
          site.config(),
          site.slurm(),
          nodes,
          cluster,
          selection.owners().partitions(),
          answer.tally(),
          now);
    } catch (Failure e) {
      site.log().warn("the capacity is not known: " + Failure.reason(e));
      return Optional.empty();
    }
  }
}
