package jobstats.insight.usage;

import gg.jte.generated.insight.JtereportGenerated;
import java.text.Normalizer;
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
  public static final String UNMEASURED =
      "Hours that were not measured count as neither used nor wasted.";

  /** What usage is, wherever it is shown. */
  public static final String RULE =
      "Only the hours inside the period count, also of jobs that began earlier or still run. The"
          + " number of jobs is how many started in the period. "
          + UNMEASURED;

  public static final int MOST_LINES = 1000;

  private static final int MOST_NAMES = 5;
  private static final int LONGEST_NAME = 80;

  /** Such as {@code alice in physics on mycluster}. An empty list is all. */
  public static String subject(List<String> clusters, JobScope scope) {
    String cluster = String.join(", ", clusters);
    String owners =
        Stream.of(scope.users(), scope.accounts())
            .filter(names -> !names.isEmpty())
            .map(UsageReport::listed)
            .collect(Collectors.joining(" in "));
    String partitions = String.join(", ", scope.partitions());
    String place = partitions.isEmpty() ? cluster : "partition " + partitions + " of " + cluster;
    return owners.isEmpty() ? place : owners + " on " + place;
  }

  /** {@code greeting} is what a mail says under the title, or empty. */
  public String html(String greeting) {
    return Html.of(out -> JtereportGenerated.render(out, null, this, greeting));
  }

  /** Such as {@code usage-physics-on-lab-2026-11-01-to-2026-11-30.html}, in ASCII. */
  public String fileName() {
    UsagePeriod period = tally.question().period();
    String whose =
        Normalizer.normalize(subject, Normalizer.Form.NFKD)
            .replaceAll("\\p{M}", "")
            .replaceAll("\\W+", "-");
    return "usage-%s-%s-to-%s.html"
        .formatted(
            whose.substring(0, Math.min(whose.length(), LONGEST_NAME)),
            period.day(period.from()),
            period.day(period.until() - 1))
        .replaceAll("-+", "-");
  }

  /** The figures at the top. */
  public List<Column<Totals>> tiles() {
    return figures(tally).stream()
        .filter(column -> !column.name().matches("(used|measured)_.*"))
        .toList();
  }

  /** The figures of a table in HTML. */
  public static List<Column<Totals>> figures(UsageTally tally) {
    return tally.shownFigures().stream().map(UsageReport::headedInFull).toList();
  }

  /** With a heading that needs no neighbour to say what was used, wasted or measured. */
  public static Column<Totals> headedInFull(Column<Totals> column) {
    String[] words = column.name().split("_", -1);
    if (!words[0].matches("used|wasted|measured")) {
      return column;
    }
    String hours =
        switch (words[1]) {
          case "core" -> "Core-hours";
          case "gpu" -> "GPU-hours";
          default -> "Memory GB-hours";
        };
    return column.onPages(hours + " " + words[0]);
  }

  /** Such as {@code a, b, c, d, e and 2 more}. */
  private static String listed(List<String> names) {
    return names.stream()
            .limit(MOST_NAMES)
            .map(name -> Printable.excerpt(name, LONGEST_NAME))
            .collect(Collectors.joining(", "))
        + (names.size() > MOST_NAMES ? " and " + (names.size() - MOST_NAMES) + " more" : "");
  }
}
