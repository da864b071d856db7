package jobstats.insight.usage;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jobstats.core.fault.Printable;
import jobstats.core.text.Figures;
import jobstats.core.text.Html;
import jobstats.insight.table.Column;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;

/**
 * One HTML file to forward or print. It loads nothing, and runs nothing.
 *
 * @param subject whose usage it is
 */
public record UsageReport(String subject, UsageTally tally, Optional<Capacity> capacity) {
  /** What usage is, wherever it is shown. */
  public static final String RULE =
      "Usage is the part of every attempt that lies in the period, running jobs included. A job is"
          + " counted where it starts. Only measured hours can be used or wasted.";

  private static final int MOST_LINES = 1000;
  private static final String STYLE =
      """
      body { max-width: 1040px; margin: 32px auto; padding: 0 16px; color: #171c26; font: 14px/1.5 system-ui, sans-serif; }
      h1 { margin: 0; font-size: 24px; overflow-wrap: anywhere; } h2 { margin: 28px 0 8px; font-size: 17px; break-after: avoid; }
      p, dt, thead, figcaption span { color: #5b6576; } dl, dd, figure { margin: 0; } li { margin-bottom: 8px; }
      .tiles { display: grid; grid-template-columns: repeat(auto-fill, minmax(170px, 1fr)); gap: 12px; }
      .charts { display: flex; flex-wrap: wrap; gap: 12px; } .charts figure { flex: 1 1 380px; max-width: 620px; break-inside: avoid; }
      .tiles div { padding: 10px 14px; border: 1px solid #e1e5eb; border-radius: 10px; }
      .tiles dd { font-size: 21px; font-weight: 650; white-space: nowrap; } .scroll { overflow-x: auto; }
      table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
      th, td { padding: 5px 8px; border-bottom: 1px solid #e1e5eb; text-align: left; font-weight: 400; }
      thead th { font-weight: 600; } thead { font-size: 12px; } .n { text-align: right; white-space: nowrap; }
      .trend text { fill: #5b6576; font-size: 12px; } .grid { stroke: #e1e5eb; } figcaption span { margin-left: 10px; font-size: 12px; }
      .used { fill: #2563eb; color: #2563eb; } .wasted { fill: #e07b00; color: #e07b00; } .unseen { fill: #b8c0cc; color: #b8c0cc; }
      @media print { body { margin: 0; font-size: 11px; } .scroll { overflow: visible; } }
      """;

  /** Such as {@code alice in physics on mycluster}. An empty list is all. */
  public static String subject(
      String cluster, List<String> users, List<String> accounts, List<String> partitions) {
    String owners =
        Stream.of(users, accounts)
            .filter(names -> !names.isEmpty())
            .map(names -> Printable.excerpt(String.join(", ", names), 80))
            .collect(Collectors.joining(" in "));
    String place =
        partitions.isEmpty()
            ? cluster
            : "partition " + String.join(", ", partitions) + " of " + cluster;
    return owners.isEmpty() ? place : owners + " on " + place;
  }

  public String html() {
    return html("");
  }

  /** With some words of a mail under its title. */
  public String html(String greeting) {
    Totals total = tally.total();
    String title = "Usage of " + safe(subject);
    StringBuilder html =
        new StringBuilder("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">")
            .append("<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">")
            .append(
                "<title>"
                    + title
                    + "</title>\n<style>\n"
                    + STYLE
                    + "</style></head><body>\n<h1>"
                    + title
                    + "</h1>\n")
            .append(
                "<p>"
                    + tally.question().period().words()
                    + " ("
                    + tally.question().period().zone()
                    + ")</p>\n")
            .append(
                greeting
                    .lines()
                    .filter(line -> !line.isBlank())
                    .map(line -> "<p>" + safe(line) + "</p>\n")
                    .collect(Collectors.joining()))
            .append("<dl class=\"tiles\">");
    for (Column<Totals> column : tally.shownFigures()) {
      if (!column.name().matches("(used|measured).*")) {
        String heading =
            column.name().startsWith("wasted")
                ? (column.name().contains("gpu") ? "GPU" : "Core") + "-hours wasted"
                : column.pageHeading();
        html.append(
            "<div><dt>"
                + safe(heading)
                + "</dt><dd>"
                + safe(column.forPage(total))
                + "</dd></div>");
      }
    }
    html.append("</dl>\n");
    capacity.ifPresent(
        known ->
            html.append("<h2>Capacity</h2>\n")
                .append(
                    table(
                        List.of(),
                        known.lines().entrySet().stream()
                            .map(line -> List.of(line.getKey(), line.getValue()))
                            .toList(),
                        2)));
    return html.append(trend(total))
        .append(savings())
        .append(groups(total))
        .append(worst())
        .append(
            "<p>"
                + RULE
                + " ≈ marks an estimate, and &gt; a sum that lacks a part.</p>\n</body></html>\n")
        .toString();
  }

  private String trend(Totals total) {
    String legend =
        TrendChart.PARTS.stream()
            .map(
                part ->
                    "<span><b class=\"" + part.getKey() + "\">■</b> " + part.getValue() + "</span>")
            .collect(Collectors.joining());
    return TrendChart.of(total).stream()
        .map(
            chart ->
                "<figure><figcaption><b>"
                    + chart.title()
                    + "</b>"
                    + legend
                    + "</figcaption>"
                    + chart.svg(tally.trend())
                    + "</figure>\n")
        .collect(
            Collectors.joining(
                "",
                "<h2>Trend, by "
                    + tally.question().period().step().key()
                    + "</h2>\n<div class=\"charts\">",
                "</div>\n"));
  }

  private String savings() {
    String heading = "<h2>The changes that would save most</h2>\n";
    return tally.savings().isEmpty()
        ? heading + "<p>No job with complete data shows a clear cause of waste.</p>\n"
        : tally.savings().stream()
            .map(
                saving ->
                    "<li><b>"
                        + saving.waste().remedy
                        + "</b><br>"
                        + safe(saving.words()).replaceAll("`([^`]*)`", "<code>$1</code>")
                        + "</li>\n")
            .collect(Collectors.joining("", heading + "<ol>\n", "</ol>\n"));
  }

  private String groups(Totals total) {
    List<UsageKey> keys = tally.question().groupings().getFirst();
    List<Column<Totals>> columns = tally.shownFigures();
    List<UsageTally.Line> all = tally.ranked();
    List<UsageTally.Line> lines = new ArrayList<>(all.subList(0, Math.min(all.size(), MOST_LINES)));
    lines.add(new UsageTally.Line(List.of("Total", "").subList(0, keys.size()), total));
    return "<h2>By "
        + keys.stream().map(key -> key.key().replace('_', ' ')).collect(Collectors.joining(" and "))
        + "</h2>\n"
        + table(
            Stream.concat(
                    keys.stream().map(key -> key.heading),
                    columns.stream().map(Column::pageHeading))
                .toList(),
            lines.stream()
                .map(
                    line ->
                        Stream.concat(
                                line.keys().stream(),
                                columns.stream().map(column -> column.forPage(line.sums())))
                            .toList())
                .toList(),
            keys.size())
        + (all.size() > MOST_LINES
            ? "<p>These are "
                + MOST_LINES
                + " of "
                + all.size()
                + " groups. The total is of all.</p>\n"
            : "");
  }

  private String worst() {
    List<List<String>> rows =
        tally.worst().stream()
            .map(
                job ->
                    List.of(
                        job.label(),
                        Printable.excerpt(job.name(), 60),
                        job.groups().user(),
                        job.waste().words,
                        Figures.amount(job.sums().get(Summand.WASTED_CORE_HOURS)),
                        Figures.amount(job.sums().get(Summand.WASTED_GPU_HOURS))))
            .toList();
    return rows.isEmpty()
        ? ""
        : "<h2>The most wasteful jobs</h2>\n"
            + table(
                List.of("Job", "Name", "User", "Why", "Core-hours wasted", "GPU-hours wasted"),
                rows,
                4);
  }

  /** The first {@code texts} columns are words, and the others numbers. */
  private static String table(List<String> headings, List<List<String>> rows, int texts) {
    return rows.stream()
        .map(row -> row("td", row, texts))
        .collect(
            Collectors.joining(
                "",
                "<div class=\"scroll\"><table>\n"
                    + (headings.isEmpty()
                        ? ""
                        : "<thead>" + row("th", headings, texts) + "</thead>\n"),
                "</table></div>\n"));
  }

  private static String row(String tag, List<String> cells, int texts) {
    return IntStream.range(0, cells.size())
        .mapToObj(
            i ->
                "<"
                    + tag
                    + (i < texts ? ">" : " class=\"n\">")
                    + safe(cells.get(i))
                    + "</"
                    + tag
                    + ">")
        .collect(Collectors.joining("", "<tr>", "</tr>\n"));
  }

  private static String safe(String text) {
    return Html.escaped(Printable.of(text));
  }
}
