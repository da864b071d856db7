package jobstats.insight.usage;

import gg.jte.generated.insight.JtereportGenerated;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.accounting.JobScope;
import jobstats.core.fault.Printable;
import jobstats.insight.table.Column;
import jobstats.insight.table.Html;
import jobstats.insight.totals.Totals;

/**
 * One HTML file to forward or print. It loads nothing, and runs nothing.
 *
 * @param subject whose usage it is
 */
public record UsageReport(
    String subject, UsageTally tally, Optional<Capacity> capacity, Caveats caveats) {
  /** What usage is, wherever it is shown. */
  public static final String RULE =
      "Usage is the part of every attempt that lies in the period, running jobs included. A job is"
          + " counted where it starts. Only measured hours can be used or wasted.";

  public static final int MOST_LINES = 1000;

  /** Such as {@code alice in physics on mycluster}. An empty list is all. */
  public static String subject(List<String> clusters, JobScope scope) {
    String cluster = String.join(", ", clusters);
    String owners =
        Stream.of(scope.users(), scope.accounts())
            .filter(names -> !names.isEmpty())
            .map(names -> Printable.excerpt(String.join(", ", names), 80))
            .collect(Collectors.joining(" in "));
    String partitions = String.join(", ", scope.partitions());
    String place = partitions.isEmpty() ? cluster : "partition " + partitions + " of " + cluster;
    return owners.isEmpty() ? place : owners + " on " + place;
  }

  /** {@code greeting} is what a mail says under the title, or empty. */
  public String html(String greeting) {
    return Html.of(out -> JtereportGenerated.render(out, null, this, greeting));
  }

  /** The figures at the top, where "Wasted" has no neighbour to say of what. */
  public List<Column<Totals>> tiles() {
    return tally.shownFigures().stream()
        .filter(column -> !column.name().matches("(used|measured)_.*"))
        .map(
            column ->
                switch (column.name()) {
                  case "wasted_core_hours" -> column.onPages("Core-hours wasted");
                  case "wasted_gpu_hours" -> column.onPages("GPU-hours wasted");
                  case "wasted_memory_gb_hours" -> column.onPages("Memory GB-hours wasted");
                  default -> column;
                })
        .toList();
  }
}
