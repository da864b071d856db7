package jobstats.cli.usage;

import java.util.List;
import jobstats.cli.command.Options;
import jobstats.cli.command.Selection;
import jobstats.cli.command.Site;
import jobstats.cli.command.WrongUse;
import jobstats.core.config.SlurmConfig;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.fault.Spelling;
import jobstats.core.slurm.AccountingRules;
import jobstats.insight.usage.UsageSelection;

/** The clusters of {@code -c}. */
final class UsageClusters {
  private UsageClusters() {}

  /** Slurm's names for those that were typed, or just {@code all}. None is the local one. */
  static List<String> asked(Options options, Site site) {
    List<String> items = Selection.items(options, "--cluster");
    SlurmConfig names = site.config().slurm();
    return items.stream().anyMatch(UsageSelection.ALL_CLUSTERS::equalsIgnoreCase)
        ? List.of(UsageSelection.ALL_CLUSTERS)
        : WrongUse.unless(() -> items.stream().map(names::cluster).distinct().toList());
  }

  /** The same, each by its name. No controller is asked. */
  static List<String> named(Site site, List<String> asked) {
    if (asked.isEmpty()) {
      return List.of(site.slurm().localCluster());
    }
    List<String> known = AccountingRules.names(site.slurm(), "clusters", "Cluster");
    if (asked.contains(UsageSelection.ALL_CLUSTERS)) {
      return known;
    }
    for (String name : asked) {
      if (!known.contains(name)) {
        throw new Failure(
            "Slurm's accounting has no cluster "
                + Printable.quoted(name)
                + ". "
                + Spelling.hint(name, known));
      }
    }
    return asked;
  }
}
