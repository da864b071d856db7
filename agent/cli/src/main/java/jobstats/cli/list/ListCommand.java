package jobstats.cli.list;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.Usage;
import jobstats.core.fault.Log;
import jobstats.core.job.Attempt;
import jobstats.core.slurm.Field;
import jobstats.core.slurm.JobRecord;
import jobstats.core.slurm.Listing;
import jobstats.core.text.Figures;
import jobstats.energy.job.EnergyBill;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Effort;
import jobstats.insight.assessment.UsageTotals;

/** {@code jobstats list}: many jobs, from one call of sacct and none of Prometheus. */
public final class ListCommand implements Subcommand {
  private final Map<String, UsageTotals> groups = new TreeMap<>();
  private long leftOut;

  /** All that is kept of a batch, as whole assessments would burden the collector. */
  private record Digest(Map<String, UsageTotals> totals, List<Sheet.Line> lines) {}

  @Override
  public void describe(Usage usage) {
    usage.summary(
        "List jobs with their efficiencies and wasted hours. Without options, these are your own of"
            + " the last 7 days.");
    Selection.describe(usage);
    usage
        .option("user|account|partition", "Print totals instead of jobs.", "--by")
        .option(
            "COLUMN", "Sort by a column of the CSV: numbers downwards, texts upwards.", "--sort")
        .flag("Reverse the order.", "--reverse")
        .option("table|csv|json", "The default is table.", "--format")
        .examples(
            "jobstats list --sort wasted_core_hours",
            "jobstats list -a -r gpu -S now-30days --by user --sort wasted_gpu_hours",
            "jobstats list -a -A physics -S 2026-01-01 --format csv > jobs.csv");
  }

  @Override
  public boolean run(Options options, Site site) {
    Format format =
        Format.named(options.choice("--format", "table", "csv", "json").orElse("table"));
    Optional<String> by = options.choice("--by", "user", "account", "partition");

    Sheet<?> sheet;
    if (by.isPresent()) {
      Sheet<Map.Entry<String, UsageTotals>> totals =
          new Sheet<>(Columns.ofGroups(by.get()), format, options.value("--sort"));
      read(options, site, some -> new Digest(totals(some, by), List.of()), totals);
      groups.entrySet().forEach(group -> totals.add(totals.line(group)));
      sheet = totals;
    } else {
      Sheet<Assessment> jobs = new Sheet<>(Columns.ofJobs(), format, options.value("--sort"));
      read(
          options,
          site,
          some -> new Digest(totals(some, by), some.stream().map(jobs::line).toList()),
          jobs);
      sheet = jobs;
    }
    UsageTotals all = UsageTotals.merged(groups.values());
    sheet.print(options.has("--reverse"), all, site.out());
    site.out().flush();
    if (leftOut > 0) {
      String attempts = Figures.count(leftOut, "earlier attempt");
      site.log().info("left out " + attempts + " of requeued jobs; -D lists every attempt.");
    }
    if (format instanceof TableFormat) {
      explain(all, withSteps(options, site), site.log());
    }
    return true;
  }

  private static boolean withSteps(Options options, Site site) {
    return options.has("--steps") || site.config().prometheus().isOff();
  }

  private static Map<String, UsageTotals> totals(List<Assessment> jobs, Optional<String> by) {
    Map<String, UsageTotals> totals = new HashMap<>();
    for (Assessment job : jobs) {
      totals
          .computeIfAbsent(by.map(job.details()::get).orElse(""), _ -> new UsageTotals())
          .add(job);
    }
    return totals;
  }

  private void read(
      Options options, Site site, Function<List<Assessment>, Digest> prepare, Sheet<?> sheet) {
    Consumer<Digest> sink =
        digest -> {
          digest.totals().forEach((key, totals) -> groups.merge(key, totals, UsageTotals::merge));
          digest.lines().forEach(sheet::add);
        };
    boolean every = options.has("--duplicates");
    List<Field> fields = withSteps(options, site) ? Field.withCounts(Field.LISTED) : Field.LISTED;
    for (List<String> selection : Selection.calls(options)) {
      try (Listing listing = site.jobs(site.cluster(options)).selected(selection, fields)) {
        Consumer<JobRecord> count =
            job -> leftOut += every || !job.isCurrent() ? 0 : job.earlierAttempts();
        Function<JobRecord, List<Attempt>> select =
            job -> Selection.withoutStrays(every ? job.attempts() : job.presentAttempt(), options);
        site.assessments()
            .forEach(
                jobs -> listing.forEach(jobs.andThen(count)), select, Effort.STORED, prepare, sink);
      }
    }
  }

  private static void explain(UsageTotals totals, boolean steps, Log log) {
    if (totals.jobs() == 0) {
      log.info("no job that has started matches. Look further back with -S, as in -S now-30days.");
    }
    Stream.concat(totals.usageGap().stream(), totals.energyGaps().stream())
        .forEach(gap -> log.info("the " + gap));
    if (totals.incomplete() > 0) {
      log.info(
          "the data of "
              + Figures.count(totals.incomplete(), "job")
              + " is incomplete; only the part that was seen counts as used or wasted.");
    }
    EnergyBill bill = totals.energy().bill();
    if (bill.kwh().isPresent() && !bill.mark(">", "~").isEmpty()) {
      log.info("~ marks an estimate from the hardware's ratings, and > a sum that lacks a part.");
    }
    if (!steps && totals.measured() < totals.jobs()) {
      log.info("--steps adds Slurm's own counts for ended jobs without a summary.");
    }
  }
}
