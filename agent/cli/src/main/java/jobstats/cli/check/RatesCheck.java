package jobstats.cli.check;

import java.util.ArrayList;
import java.util.List;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.fault.Spelling;
import jobstats.core.slurm.PartitionNames;
import jobstats.insight.usage.Rates;
import jobstats.insight.usage.UsageConfig;

/** Each partition that has a rate exists, as a misspelt one would leave its jobs at the default. */
final class RatesCheck implements Check {
  @Override
  public List<CheckResult> run(Inspection inspection) {
    List<Rates> rates;
    try {
      rates = UsageConfig.of(inspection.config()).rates();
    } catch (Failure _) {
      // The section's own check tells why.
      return List.of();
    }
    List<String> priced =
        rates.stream().flatMap(span -> span.byPartition().keySet().stream()).toList();
    if (priced.isEmpty()) {
      return List.of();
    }
    String cluster = inspection.controller().cluster();
    List<String> known = new ArrayList<>(PartitionNames.of(inspection.site().slurm(), cluster));
    known.add("default");
    return priced.stream()
        .filter(name -> known.stream().noneMatch(name::equalsIgnoreCase))
        // Earlier rates may name a partition that has since been removed.
        .filter(
            name ->
                rates.getLast().byPartition().containsKey(name)
                    || Spelling.guess(name, known).isPresent())
        .map(
            name ->
                CheckResult.warning(
                    "usage has a rate for %s, but %s has no such partition. %s"
                        .formatted(Printable.quoted(name), cluster, Spelling.hint(name, known))))
        .toList();
  }
}
