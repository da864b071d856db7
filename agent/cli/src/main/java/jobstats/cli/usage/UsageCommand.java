package jobstats.cli.usage;

import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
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
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.file.AtomicFile;
import jobstats.core.text.TextTable;
import jobstats.insight.assessment.CountedUse;
import jobstats.insight.table.Column;
import jobstats.insight.table.CsvFormat;
import jobstats.insight.table.Footer;
import jobstats.insight.table.Format;
import jobstats.insight.table.Sheet;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.CapacityText;
import jobstats.insight.usage.UsageConfig;
import jobstats.insight.usage.UsageKey;
import jobstats.insight.usage.UsagePeriod;
import jobstats.insight.usage.UsageQuestion;
import jobstats.insight.usage.UsageQuestion.CapacityDetail;
import jobstats.insight.usage.UsageReport;
import jobstats.insight.usage.UsageSelection;
import jobstats.insight.usage.UsageTally;

/** {@code jobstats usage}: a period's usage, from the server's index or else from sacct. */
public final class UsageCommand implements Subcommand {
  private static final int USUAL_DAYS = 30;

  /** Older than any job that Slurm has run. */
  private static final int EXPORT_YEARS = 50;

  private static final List<String> NARROWING =
      List.of("--starttime", "--endtime", "--user", "--accounts", "--partition");

  @Override
  public void describe(CommandHelp help) {
    help.summary(
        "Add up the core-hours and GPU-hours that jobs held, used and wasted in a period, with"
            + " energy, carbon and cost. Without options, it covers your own jobs of the last 30"
            + " days.",
        UsageReport.RULE);
    Selection.describeOwners(help)
        .option(
            "TIME",
            "The period's start, such as 2026-03-01 or now-2weeks. The default is the first"
                + " midnight of its last 30 days.",
            "-S",
            "--starttime")
        .option(
            "TIME",
            "The period's end. As in sacct, a date means that day's start, so -E 2026-04-01 ends"
                + " with March. The default is now.",
            "-E",
            "--endtime")
        .option(
            "CLUSTERS", "These clusters, or all. The default is the local one.", "-c", "--cluster")
        .flag("With -A, leave out the sub-accounts.", "--exact-account")
        .option(
            "KEY[,KEY]",
            "Group by one or two of user, account, cluster, partition, qos, gpu_model, name,"
                + " workload, day, week and month. The default is user.",
            "--by")
        .option(
            "N",
            "Add sub-accounts to their parent at this level of the account tree. Level 1 is just"
                + " below root.",
            "--account-level")
        .option(
            "COLUMN",
            "Sort by a column, named as in the JSON, such as gpu_hours. Numbers go from high to"
                + " low, and texts from A to Z.",
            "--sort")
        .flag("The same as --format json.", "-j", "--json")
        .option("table|csv|json|html", "html is one file to forward or print.", "--format")
        .option(
            "FILE",
            "For managers: save every ended job that the server knows as Parquet.",
            "--export")
        .examples(
            "jobstats usage --by week",
            "jobstats usage -a -S 2026-01-01 -E 2027-01-01 --by account,month",
            "jobstats usage -A physics -S 2026-11-01 -E 2026-12-01 --format html > november.html");
  }

  @Override
  public boolean run(Options options, Site site) {
    if (options.has("--export")) {
      if (NARROWING.stream().anyMatch(options::has)) {
        throw new WrongUse(
            "--export saves all jobs of all times, so it takes no selection. Filter the file"
                + " instead.");
      }
      export(options.path("--export").orElseThrow(), site);
      return true;
    }
    int level = options.count("--account-level").orElse(0);
    List<UsageKey> by =
        WrongUse.unless(
            () -> UsageKey.parse(options.value("--by").orElse(level > 0 ? "account" : "user")));
    if (level > UsageSelection.DEEPEST_LEVEL || (level > 0 && !by.contains(UsageKey.ACCOUNT))) {
      throw new WrongUse(
          "--account-level needs --by account, and is at most " + UsageSelection.DEEPEST_LEVEL);
    }
    UsagePeriod period = period(options, site.clock().instant());
    UsageSelection selection =
        new UsageSelection(
            UsageClusters.asked(options, site),
            Selection.scopeOfUsage(options),
            options.has("--exact-account"),
            level);
    boolean whole = selection.owners().isWhole();
    if (options.choice("--format", "table", "csv", "json", "html").orElse("").equals("html")) {
      UsageQuestion question =
          UsageQuestion.report(period, by, true)
              .withCapacity(whole ? CapacityDetail.MONTHLY : CapacityDetail.NONE);
      site.out()
          .print(
              either(
                  site,
                  new ServerUsage(site, selection, question)::report,
                  () -> new SacctUsage(site, selection, question).report()));
    } else {
      boolean showsCapacity = whole && FormatOption.chosen(options).isForPeople();
      printTable(
          options,
          site,
          selection,
          UsageQuestion.table(period, by)
              .withCapacity(showsCapacity ? CapacityDetail.TOTAL : CapacityDetail.NONE));
    }
    return true;
  }

  /** The file has the jobs of all clusters and times, so it lacks whatever their totals do. */
  private static void export(Path file, Site site) {
    long now = site.clock().instant().getEpochSecond();
    UsagePeriod ever =
        new UsagePeriod(now - EXPORT_YEARS * 365L * 86_400, now, ZoneId.systemDefault());
    UsageSelection all =
        new UsageSelection(List.of(UsageSelection.ALL_CLUSTERS), JobScope.ALL, true, 0);
    List<String> caveats =
        new ServerUsage(site, all, UsageQuestion.table(ever, List.of(UsageKey.CLUSTER)))
            .table(false)
            .caveats();
    AtomicFile.replace(
        file,
        draft ->
            new WebClient(site.config())
                .download(WebClient.target("/usage/export", Map.of()), draft));
    caveats.forEach(caveat -> site.log().warn(Printable.of(caveat)));
  }

  private static void printTable(
      Options options, Site site, UsageSelection selection, UsageQuestion question) {
    Format format = FormatOption.chosen(options);
    UsageConfig config = UsageConfig.of(site.config());
    List<Column<UsageTally.Line>> columns = new UsageTally(question, config).columns();
    Sheet<UsageTally.Line> sheet =
        WrongUse.unless(() -> new Sheet<>(columns, format, options.value("--sort")));
    boolean streams = !format.isForPeople() && !options.has("--sort");
    ServerUsage server = new ServerUsage(site, selection, question);
    UsageAnswer answer =
        either(
            site,
            () -> server.table(streams),
            () -> new SacctUsage(site, selection, question).table());
    Totals total = streams ? new Totals() : answer.tally().total();
    if (streams) {
      Stream<UsageAnswer> parts =
          Stream.iterate(
                  Optional.of(answer),
                  Optional::isPresent,
                  part -> part.filter(own -> own.next().isPresent()).map(server::after))
              .map(Optional::orElseThrow);
      Sheet.print(
          columns,
          parts.flatMap(
              part -> {
                total.add(part.tally().total());
                return part.tally().ranked().stream();
              }),
          format,
          site.out());
    } else {
      answer.tally().ranked().forEach(line -> sheet.add(sheet.line(line)));
      sheet.print(false, Integer.MAX_VALUE, Footer.of(config.columns(), total), site.out());
    }
    if (format.isForPeople()) {
      print(answer.capacity(), site);
      site.log().info(question.period().words() + ". " + UsageReport.RULE);
      total.tableLegend().ifPresent(site.log()::info);
      if (!answer.narrowed()) {
        site.log().info(Selection.whose(selection.owners()));
      }
    }
    // JSON names the rates in each line. A CSV cannot, which matters once there are several.
    if (format.isForPeople() || (format instanceof CsvFormat && config.rates().size() > 1)) {
      answer.pricing().map(Printable::of).ifPresent(site.log()::info);
    }
    if (format instanceof CsvFormat) {
      total.gpuEnergyNote().ifPresent(site.log()::info);
    }
    noteCounts(total, site);
    total.cost().gap().ifPresent(site.log()::warn);
    total.runawayNote().ifPresent(site.log()::warn);
    answer.caveats().forEach(caveat -> site.log().warn(Printable.of(caveat)));
    if (answer.tally().isEmpty() && answer.caveats().isEmpty()) {
      Selection.unknownAccount(options, site).ifPresent(site.log()::warn);
    }
  }

  /** Says how much of the use is by Slurm's own counts. */
  static void noteCounts(Totals total, Site site) {
    boolean bareTrial = total.cores().seen() == 0 && site.config().mayBeTrial();
    total
        .countedNote()
        .or(() -> Optional.of(CountedUse.NOTE).filter(_ -> bareTrial))
        .ifPresent(site.log()::info);
  }

  /** From the server, unless there is none, or it cannot or will not say. */
  private static <T> T either(Site site, Supplier<T> server, Supplier<T> sacct) {
    if (WebClient.isConfigured(site.config())) {
      try {
        return server.get();
      } catch (Failure e) {
        site.log().info("asking sacct instead. From the server: " + Failure.reason(e));
      }
    }
    return sacct.get();
  }

  private static void print(CapacityText capacity, Site site) {
    if (!capacity.lines().isEmpty()) {
      TextTable table = new TextTable("ll");
      capacity
          .lines()
          .forEach(
              (title, words) -> table.addSafe(Printable.of(title) + "\t" + Printable.of(words)));
      site.out().println("\n" + table);
      site.out().flush();
    }
    capacity.notes().forEach(note -> site.log().info(Printable.of(note)));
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
