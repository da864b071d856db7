package jobstats.cli.list;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.Usage;
import jobstats.core.fault.Log;

/** {@code jobstats list}: many jobs, from one call of sacct and none of Prometheus. */
public final class ListCommand implements Subcommand {
  @Override
  public String name() {
    return "list";
  }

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
    Format format = Format.named(options.value("--format").orElse("table"));
    Optional<Grouping> grouping = options.value("--by").map(Grouping::named);
    List<String> selection = Selection.arguments(options, site.cluster(options));
    Totals totals = new Totals("");
    Sheet<?> sheet;
    if (grouping.isPresent()) {
      Sheet<Totals> groups = new Sheet<>(grouping.get().columns(), format, options.value("--sort"));
      Map<String, Totals> byLabel = new TreeMap<>();
      JobStream.read(
          site,
          selection,
          job -> grouping.get().of(job.details()),
          (job, label) -> {
            totals.add(job);
            byLabel.computeIfAbsent(label, Totals::new).add(job);
          });
      byLabel.values().forEach(group -> groups.add(groups.line(group)));
      sheet = groups;
    } else {
      Sheet<Listed> jobs = new Sheet<>(JobColumns.ALL, format, options.value("--sort"));
      JobStream.read(
          site,
          selection,
          jobs::line,
          (job, line) -> {
            totals.add(job);
            jobs.add(line);
          });
      sheet = jobs;
    }
    sheet.print(options.has("--reverse"), totals, site.out());
    if (format instanceof TableFormat) {
      explain(totals, options.has("--steps"), site.log());
    }
    return true;
  }

  private static void explain(Totals totals, boolean steps, Log log) {
    if (totals.jobs() == 0) {
      log.info("no job that has started matches. Look further back with -S, as in -S now-30days.");
    }
    totals.gaps().forEach(log::info);
    if (!steps && totals.measured() < totals.jobs()) {
      log.info("--steps adds Slurm's own counts for ended jobs without a summary.");
    }
  }
}
