package jobstats.cli.usage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import jobstats.cli.check.Controller;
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
import jobstats.core.config.Setting;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.file.AtomicFile;
import jobstats.core.http.Http;
import jobstats.core.json.Json;
import jobstats.core.posix.Terminal;
import jobstats.core.text.ProgressBar;
import jobstats.core.text.TextTable;
import jobstats.energy.gpu.Inventory;
import jobstats.insight.table.Footer;
import jobstats.insight.table.Format;
import jobstats.insight.table.Mark;
import jobstats.insight.table.Sheet;
import jobstats.insight.usage.AccountingUsage;
import jobstats.insight.usage.Capacity;
import jobstats.insight.usage.UsageConfig;
import jobstats.insight.usage.UsageJson;
import jobstats.insight.usage.UsageKey;
import jobstats.insight.usage.UsagePeriod;
import jobstats.insight.usage.UsageQuestion;
import jobstats.insight.usage.UsageReport;
import jobstats.insight.usage.UsageTally;

/** {@code jobstats usage}: a period's usage, from the server's index or else from sacct. */
public final class UsageCommand implements Subcommand {
  private static final int USUAL_DAYS = 30;
  private static final String OWN_JOBS_ONLY =
      "these are your own jobs, and those of the accounts that you manage.";

  /** An index that has not been kept up for so long is passed over. */
  private static final long STALE_SECONDS = 300;

  /** {@code everyone} is whether it has every job that was asked for. */
  private record Counted(UsageTally tally, boolean everyone) {}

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
    boolean html =
        options.choice("--format", "table", "csv", "json", "html").equals(Optional.of("html"));
    List<UsageKey> by = WrongUse.unless(() -> UsageKey.parse(options.value("--by").orElse("user")));
    UsagePeriod period = period(options, site.clock().instant());
    JobScope owners = Selection.scopeOfUsage(options);
    UsageConfig config = UsageConfig.of(site.config());
    Map<String, Optional<String>> arguments = new HashMap<>();
    arguments.put("user", joined(owners.users()).or(() -> Optional.of("*")));
    arguments.put("account", joined(owners.accounts()));
    arguments.put("partition", joined(owners.partitions()));
    arguments.putAll(
        Map.of(
            "cluster",
            site.cluster(options),
            "start",
            Optional.of("" + Math.max(0, period.from())),
            "end",
            Optional.of("" + period.until()),
            "by",
            Optional.of(by.stream().map(UsageKey::key).collect(Collectors.joining(",")))));

    if (html) {
      site.out()
          .print(
              ask(
                      site,
                      "/usage/report",
                      arguments,
                      (_, body) -> new String(body.readAllBytes(), UTF_8))
                  .orElseGet(
                      () ->
                          report(
                              options,
                              site,
                              owners,
                              read(
                                  options,
                                  site,
                                  owners,
                                  new UsageTally(
                                      UsageQuestion.report(period, by, true), config)))));
      return true;
    }
    Format format = FormatOption.chosen(options);
    UsageQuestion question = UsageQuestion.table(period, by);
    Counted counted =
        ask(
                site,
                "/usage/sums",
                arguments,
                (_, body) -> fromServer(body, new UsageTally(question, config), owners, site))
            .orElseGet(() -> read(options, site, owners, new UsageTally(question, config)));
    UsageTally tally = counted.tally();
    Sheet<UsageTally.Line> sheet =
        WrongUse.unless(() -> new Sheet<>(tally.columns(), format, options.value("--sort")));
    tally.ranked().forEach(line -> sheet.add(sheet.line(line)));
    sheet.print(false, Integer.MAX_VALUE, Footer.of(config.columns(), tally.total()), site.out());
    if (format.isForPeople()) {
      explain(tally, capacity(options, site, owners, counted), site);
      if (counted.everyone() || !owners.isWhole()) {
        site.log().info(Selection.whose(owners));
      }
    }
    return true;
  }

  private static Optional<String> joined(List<String> names) {
    return names.isEmpty() ? Optional.empty() : Optional.of(String.join(",", names));
  }

  private static void explain(UsageTally tally, Optional<Capacity> capacity, Site site) {
    if (capacity.isPresent()) {
      TextTable table = new TextTable("ll");
      capacity.get().lines().forEach((title, words) -> table.addSafe(title + "\t" + words));
      site.out().println("\n" + table);
      site.out().flush();
    }
    site.log().info(tally.question().period().words() + ". " + UsageReport.RULE);
    if (tally.total().kwh().isPresent() && tally.total().energyMark() != Mark.NONE) {
      site.log().info(Mark.TABLE_LEGEND);
    }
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

  /** Empty if there is no server, or it cannot or will not say. */
  private static <T> Optional<T> ask(
      Site site, String path, Map<String, Optional<String>> arguments, Http.Reading<T> reading) {
    Setting server = site.config().root().get("server");
    if (!server.isWritten() || server.entries().keySet().equals(Set.of("account_managers"))) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          new WebClient(site.config()).get(WebClient.target(path, arguments), reading));
    } catch (Failure e) {
      site.log().info("asking sacct, which is slower. From the server: " + Failure.reason(e));
      return Optional.empty();
    }
  }

  private static Counted fromServer(
      InputStream body, UsageTally tally, JobScope owners, Site site) {
    Json head = UsageJson.readSums(body, tally);
    if (head.at("complete") != Json.Word.TRUE) {
      throw new Failure("its index is still being filled.");
    }
    if (head.at("updated").number().orElse(0)
        < (double) (site.clock().instant().getEpochSecond() - STALE_SECONDS)) {
      throw new Failure(
          "its index is not current. " + Printable.of(head.at("caveat").text().orElse("")));
    }
    if (tally.keys().stream().anyMatch(UsageKey::isTime)
        && !ZoneId.of(head.at("zone").text().orElse("UTC"))
            .getRules()
            .equals(ZoneId.systemDefault().getRules())) {
      throw new Failure("its days are those of another time zone.");
    }
    boolean everyone = head.at("everyone") == Json.Word.TRUE;
    if (!everyone && owners.isWhole()) {
      site.log().info(OWN_JOBS_ONLY);
    }
    return new Counted(tally, everyone);
  }

  private static Counted read(Options options, Site site, JobScope owners, UsageTally tally) {
    ProgressBar bar = new ProgressBar(System.err, site.clock());
    boolean shown = Terminal.isErrorOutput();
    try {
      new AccountingUsage(
              site.jobs(site.cluster(options)),
              site.assessmentsWithEnergy(),
              site.diagnoses(site.cluster(options)))
          .read(
              owners,
              tally.question().period(),
              tally::add,
              done -> {
                if (shown) {
                  bar.show(done, "reading sacct");
                }
              });
    } finally {
      if (shown) {
        bar.erase();
      }
    }
    boolean everyone = owners.isWhole() && site.seesAllJobs();
    if (owners.isWhole() && !everyone) {
      site.log().info(OWN_JOBS_ONLY);
    }
    return new Counted(tally, everyone);
  }

  private static String report(Options options, Site site, JobScope owners, Counted counted) {
    String cluster = Controller.clusterOf(options, site);
    return new UsageReport(
            UsageReport.subject(cluster, owners.users(), owners.accounts(), owners.partitions()),
            counted.tally(),
            capacity(options, site, owners, counted))
        .html();
  }

  private static Optional<Capacity> capacity(
      Options options, Site site, JobScope owners, Counted counted) {
    if (!owners.isWhole() || !counted.everyone()) {
      return Optional.empty();
    }
    try {
      return Capacity.of(
          site.config(),
          site.slurm(),
          Inventory.read(site.slurm(), site.cluster(options)),
          site.cluster(options),
          owners.partitions(),
          counted.tally(),
          site.clock().instant().getEpochSecond());
    } catch (Failure e) {
      site.log().warn("the capacity is not known: " + Failure.reason(e));
      return Optional.empty();
    }
  }
}
