package jobstats.cli.usage;

import java.io.PrintStream;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.FormatOption;
import jobstats.cli.command.Options;
import jobstats.cli.command.Selection;
import jobstats.cli.command.Site;
import jobstats.cli.command.SpanTime;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.WrongUse;
import jobstats.cli.web.WebClient;
import jobstats.core.accounting.JobScope;
import jobstats.core.file.AtomicFile;
import jobstats.core.text.TextTable;
import jobstats.insight.table.Footer;
import jobstats.insight.table.Format;
import jobstats.insight.table.Sheet;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.Capacity;
import jobstats.insight.usage.UsageKey;
import jobstats.insight.usage.UsagePeriod;
import jobstats.insight.usage.UsageQuestion;
import jobstats.insight.usage.UsageReport;
import jobstats.insight.usage.UsageTally;

/** {@code jobstats usage}: a period's usage, from the server's index or else from sacct. */
public final class UsageCommand implements Subcommand {
  private static final int USUAL_DAYS = 30;

  @Override
  public void describe(CommandHelp help) {
    help.summary(
        "Add up what was held, used and wasted in a period, with energy, carbon and cost. Without"
            + " options, this is your own of the last 30 days.",
        UsageReport.RULE);
    Selection.describeOwners(help)
        .option(
            "TIME", "The period's start, such as 2026-03-01 or now-2weeks.", "-S", "--starttime")
        .option(
            "TIME",
            "Its end. A date is that day's start, as for sacct. The default is now.",
            "-E",
            "--endtime")
        .cluster()
        .option(
            "KEY[,KEY]",
            "Of user, account, partition, qos, gpu_model, day, week and month. The default is"
                + " user.",
            "--by")
        .option(
            "COLUMN", "Sort by a column of the CSV: numbers downwards, texts upwards.", "--sort")
        .flag("The same as --format json.", "-j", "--json")
        .option("table|csv|json|html", "html is one file to forward or print.", "--format")
        .option("FILE", "For managers: save the server's whole index as Parquet.", "--export")
        .examples(
            "jobstats usage --by week",
            "jobstats usage -a -S 2026-01-01 -E 2027-01-01 --by account,month",
            "jobstats usage -A physics -S 2026-11-01 -E 2026-12-01 --format html > november.html");
  }

  @Override
  public boolean run(Options options, Site site) {
    if (options.has("--export")) {
      AtomicFile.replace(
          options.path("--export").orElseThrow(),
          draft ->
              new WebClient(site.config())
                  .download(WebClient.target("/usage/export", Map.of()), draft));
      return true;
    }
    List<UsageKey> by = WrongUse.unless(() -> UsageKey.parse(options.value("--by").orElse("user")));
    UsagePeriod period = period(options, site.clock().instant());
    JobScope owners = Selection.scopeOfUsage(options);
    if (options.choice("--format", "table", "csv", "json", "html").orElse("").equals("html")) {
      UsageSource source =
          new UsageSource(site, options, owners, UsageQuestion.report(period, by, true));
      site.out().print(source.report());
      return true;
    }
    Format format = FormatOption.chosen(options);
    UsageSource source = new UsageSource(site, options, owners, UsageQuestion.table(period, by));
    UsageTally tally = source.tally();
    Sheet<UsageTally.Line> sheet =
        WrongUse.unless(() -> new Sheet<>(tally.columns(), format, options.value("--sort")));
    tally.ranked().forEach(line -> sheet.add(sheet.line(line)));
    Totals total = tally.total();
    sheet.print(false, Integer.MAX_VALUE, Footer.of(tally.config().columns(), total), site.out());
    if (format.isForPeople()) {
      source.capacity(tally).ifPresent(capacity -> print(capacity, site.out()));
      site.log().info(period.words() + ". " + UsageReport.RULE);
      total.tableLegend().ifPresent(site.log()::info);
      if (!source.lacksJobs()) {
        site.log().info(Selection.whose(owners));
      }
    }
    return true;
  }

  private static void print(Capacity capacity, PrintStream out) {
    TextTable table = new TextTable("ll");
    capacity.lines().forEach((title, words) -> table.addSafe(title + "\t" + words));
    out.println("\n" + table);
    out.flush();
  }

  private static UsagePeriod period(Options options, Instant now) {
    ZoneId zone = ZoneId.systemDefault();
    long until = SpanTime.seconds(options, "--endtime", now).orElse(now.getEpochSecond() + 1);
    long usual =
        LocalDate.ofInstant(Instant.ofEpochSecond(until - 1), zone)
            .minusDays(USUAL_DAYS - 1)
            .atStartOfDay(zone)
            .toEpochSecond();
    return WrongUse.unless(
        () ->
            new UsagePeriod(
                SpanTime.seconds(options, "--starttime", now).orElse(usual), until, zone));
  }
}
