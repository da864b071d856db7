package jobstats.cli.usage;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import jobstats.cli.command.Site;
import jobstats.cli.command.WrongUse;
import jobstats.core.text.TextTable;
import jobstats.insight.table.Cell;
import jobstats.insight.table.Column;
import jobstats.insight.table.Format;
import jobstats.insight.table.Sheet;
import jobstats.insight.usage.Capacity;
import jobstats.insight.usage.Totals;
import jobstats.insight.usage.UsageColumn;
import jobstats.insight.usage.UsageConfig;
import jobstats.insight.usage.UsageKey;
import jobstats.insight.usage.UsageReport;
import jobstats.insight.usage.UsageTally;

/** Prints a tally's table. */
record UsageSheet(Format format, List<UsageKey> keys, UsageConfig config, Optional<String> sort) {
  void print(UsageTally tally, Supplier<Optional<Capacity>> capacity, Site site) {
    Totals total = tally.total();
    List<UsageColumn> figures =
        format.isForPeople() ? UsageColumn.shown(config, total) : UsageColumn.all(config);
    List<Column<UsageTally.Line>> columns = new ArrayList<>();
    keys.forEach(
        key ->
            columns.add(
                Column.ofText(key.key(), key.heading, line -> line.keys().get(keys.indexOf(key)))));
    figures.forEach(
        figure ->
            columns.add(
                new Column<>(figure.name(), heading(figure), line -> cell(figure, line.sums()))));
    Sheet<UsageTally.Line> sheet = WrongUse.unless(() -> new Sheet<>(columns, format, sort));
    tally.ranked().forEach(line -> sheet.add(sheet.line(line)));
    sheet.print(
        false,
        Integer.MAX_VALUE,
        figures.stream()
            .collect(Collectors.toMap(UsageColumn::name, figure -> cell(figure, total))),
        site.out());
    if (format.isForPeople()) {
      capacity
          .get()
          .ifPresent(
              known -> {
                TextTable table = new TextTable("ll");
                known.lines().forEach((title, words) -> table.addSafe(title + "\t" + words));
                site.out().println("\n" + table);
              });
      site.out().flush();
      site.log().info(tally.question().period().words() + ". " + UsageReport.RULE);
      if (total.kwh().isPresent() && !total.energyMark(">", "~").isEmpty()) {
        site.log()
            .info(
                "~ marks an estimate from the hardware's ratings, and > a sum that lacks a part.");
      }
    }
  }

  private static String heading(UsageColumn figure) {
    return switch (figure.unit()) {
      case KILOWATT_HOURS -> "kWh";
      case GRAMS -> "g CO2e";
      default -> figure.heading();
    };
  }

  private static Cell cell(UsageColumn figure, Totals sums) {
    OptionalDouble value = figure.value().apply(sums);
    return value.isEmpty()
        ? Cell.UNKNOWN
        : new Cell.Amount(value.getAsDouble(), figure.unit(), figure.mark(sums, ">", "~"));
  }
}
