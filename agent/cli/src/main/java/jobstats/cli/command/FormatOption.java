package jobstats.cli.command;

import jobstats.insight.table.CsvFormat;
import jobstats.insight.table.Format;
import jobstats.insight.table.JsonFormat;
import jobstats.insight.table.TableFormat;

/** The options that choose between a table, CSV and JSON. */
public final class FormatOption {
  private FormatOption() {}

  public static CommandHelp describe(CommandHelp help) {
    return help.flag("The same as --format json.", "-j", "--json")
        .option("table|csv|json", "The default is table.", "--format");
  }

  public static Format chosen(Options options) {
    return switch (options
        .choice("--format", "table", "csv", "json")
        .orElse(options.has("--json") ? "json" : "table")) {
      case "csv" -> new CsvFormat();
      case "json" -> new JsonFormat();
      default -> new TableFormat();
    };
  }
}
