package jobstats.cli.check;

import java.util.List;
import java.util.Set;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.fault.Spelling;
import jobstats.core.slurm.PartitionNames;
import jobstats.insight.usage.UsageConfig;

/** Each partition that has a rate exists, as a misspelt one would leave its jobs at the default. */
final class RatesCheck implements Check {
  @Override
  public List<CheckResult> run(Inspection inspection) {
    Set<String> priced;
    try {
      priced = UsageConfig.of(inspection.config()).rates().getLast().byPartition().keySet();
    } catch (Failure _) {
      // The section's own check tells why.
      return List.of();
    }
    if (priced.isEmpty()) {
      return List.of();
    }
    String cluster = inspection.controller().cluster();
    List<String> known = PartitionNames.of(inspection.site().slurm(), cluster);
    return priced.stream()
        .filter(name -> known.stream().noneMatch(name::equalsIgnoreCase))
        .map(
            name ->
                CheckResult.warning(
                    "usage.rates has %s, but %s has no such partition. %s"
                        .formatted(Printable.quoted(name), cluster, Spelling.hint(name, known))))
        .toList();
  }
}
