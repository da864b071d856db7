package jobstats.cli.list;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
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
  private long leftOut;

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
    Map<String, UsageTotals> groups = new TreeMap<>();
    BiConsumer<String, Assessment> count =
        (label, job) -> groups.computeIfAbsent(label, _ -> new UsageTotals()).add(job);
    Sheet<?> sheet;
    if (by.isPresent()) {
      Sheet<Map.Entry<String, UsageTotals>> totals =
          new Sheet<>(Columns.ofGroups(by.get()), format, options.value("--sort"));
      read(options, site, job -> job, job -> count.accept(job.details().get(by.get()), job));
      groups.entrySet().forEach(group -> totals.add(totals.line(group)));
      sheet = totals;
    } else {
      Sheet<Assessment> jobs = new Sheet<>(Columns.ofJobs(), format, options.value("--sort"));
      read(
          options,
          site,
          job -> Map.entry(job, jobs.line(job)),
          line -> {
            count.accept("", line.getKey());
            jobs.add(line.getValue());
          });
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
      explain(all, options.has("--steps"), site.log());
    }
    return true;
  }

  private <T> void read(
      Options options, Site site, Function<Assessment, T> prepare, Consumer<T> sink) {
    boolean every = options.has("--duplicates");
    List<Field> fields = options.has("--steps") ? Field.withCounts(Field.LISTED) : Field.LISTED;
    for (List<String> selection : Selection.calls(options)) {
      try (Listing listing = site.jobs(site.cluster(options)).selected(selection, fields)) {
        Consumer<JobRecord> count =
            job -> leftOut += every || !job.isCurrent() ? 0 : job.earlierAttempts();
        Function<JobRecord, List<Attempt>> select =
            job ->
                (every ? job.attempts() : job.presentAttempt())
                    .stream().filter(attempt -> !Selection.isStray(attempt, options)).toList();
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
