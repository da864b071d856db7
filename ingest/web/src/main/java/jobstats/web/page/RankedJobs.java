package jobstats.web.page;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.insight.table.Cell;
import jobstats.insight.table.Column;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.UsageJob;
import jobstats.insight.usage.UsageReport;
import jobstats.insight.usage.UsageTally;

/**
 * A table of jobs, by the figure that the reader has chosen, or else by their waste.
 *
 * @param tally of the selection that they are from
 */
public record RankedJobs(Optional<Column<Totals>> measure, List<UsageJob> jobs, UsageTally tally) {
  public String title() {
    return telling()
        .map(column -> "Jobs, by " + inSentence(column.pageHeading()))
        .orElse("The most wasteful jobs");
  }

  /** What stands in place of a table without {@link #notable} jobs. */
  public String whyNone() {
    return "No job is known to have any "
        + telling().map(column -> inSentence(column.pageHeading())).orElse("waste")
        + ".";
  }

  /** The measure, and the waste. */
  public List<Column<Totals>> columns() {
    return Stream.concat(
            telling().stream(),
            UsageReport.figures(tally).stream()
                .filter(
                    column ->
                        column.name().matches("wasted_(core|gpu)_hours") && !isMeasure(column)))
        .toList();
  }

  /** What they can be ranked by. */
  public List<Column<Totals>> choices() {
    return UsageReport.figures(tally).stream()
        .filter(column -> !column.name().matches("jobs|wait_p90_seconds"))
        .map(RankedJobs::ofOneJob)
        .toList();
  }

  public boolean isMeasure(Column<Totals> column) {
    return telling()
        .filter(own -> own.pageHeading().equals(ofOneJob(column).pageHeading()))
        .isPresent();
  }

  /** Without the jobs that have none of what they are ranked by. */
  public RankedJobs notable() {
    return with(
        jobs.stream()
            .filter(
                job ->
                    telling()
                            .map(column -> amount(column, job.sums()))
                            .orElseGet(() -> tally.config().waste(job.sums()))
                        > 0)
            .toList());
  }

  public String link(UsageJob job) {
    return JobLinks.page(job.fact().groups().cluster(), job.fact().rawId(), job.fact().start());
  }

  RankedJobs with(List<UsageJob> others) {
    return new RankedJobs(measure, others, tally);
  }

  /** What is unknown ranks last. */
  static double amount(Column<Totals> column, Totals sums) {
    return column.cell().apply(sums) instanceof Cell.Amount amount ? amount.value() : -1;
  }

  /** The measure, unless it is the count of jobs, in which they hardly differ. */
  private Optional<Column<Totals>> telling() {
    return measure.filter(column -> !column.name().equals("jobs")).map(RankedJobs::ofOneJob);
  }

  private static Column<Totals> ofOneJob(Column<Totals> column) {
    return switch (column.name()) {
      case "wait_median_seconds", "wait_p90_seconds" -> column.onPages("Wait");
      case "slurm_counted_core_percent" -> column.onPages("Share from Slurm's counts");
      default -> column;
    };
  }

  private static String inSentence(String heading) {
    return Character.isLowerCase(heading.charAt(1))
        ? Character.toLowerCase(heading.charAt(0)) + heading.substring(1)
        : heading;
  }
}
