package jobstats.cli.list;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.FormatOption;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.WrongUse;
import jobstats.core.fault.Log;
import jobstats.core.slurm.Field;
import jobstats.core.slurm.JobRecord;
import jobstats.core.text.Figures;
import jobstats.energy.job.EnergyBill;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Effort;
import jobstats.insight.assessment.UsageTotals;
import jobstats.insight.table.Format;
import jobstats.insight.table.Sheet;

/** {@code jobstats list}: many jobs, from one call of sacct and none of Prometheus. */
public final class ListCommand implements Subcommand {
  private final Map<String, UsageTotals> groups = new TreeMap<>();
  private final Map<String, FoldedArray> arrays = new HashMap<>();
  private long leftOut;

  /**
   * All that is kept of a batch, as whole assessments would burden the collector. They stay, as
   * {@code tasks}, only if some have to be folded.
   */
  private record Digest(
      Map<String, UsageTotals> totals, List<Sheet.Line> lines, List<Assessment> tasks) {}

  @Override
  public void describe(CommandHelp help) {
    help.summary(
        "List jobs with their efficiencies and wasted hours. Without options, these are your own of"
            + " the last 7 days.");
    Selection.describe(help);
    help.option("user|account|partition", "Print totals instead of jobs.", "--by")
        .option(
            "COLUMN", "Sort by a column of the CSV: numbers downwards, texts upwards.", "--sort")
        .flag("Reverse the order.", "--reverse")
        .option(
            "N",
            "Print only the first N lines. Without --sort, those that wasted the most core-hours.",
            "--top")
        .flag("Give each task of an array its own line in the table too.", "--all-tasks")
        .flag("Use Slurm's own counts for jobs without a summary. This is slower.", "--steps");
    FormatOption.describe(help)
        .examples(
            "jobstats list --top 10",
            "jobstats list -a -r gpu -S now-30days --by user --sort wasted_gpu_hours",
            "jobstats list -a -A physics -S 2026-01-01 --format csv > jobs.csv");
  }

  @Override
  public List<String> reworded(List<String> words) {
    List<String> plain = new ArrayList<>(words);
    for (int at = 0; at + 1 < plain.size(); at++) {
      if (plain.get(at).equals("-j") && plain.get(at + 1).matches("\\d.*")) {
        plain.set(at, "--jobs");
      }
    }
    // Scripts use this abbreviation, which --all-tasks shares.
    plain.replaceAll(word -> word.equals("--all") ? "--allusers" : word);
    return plain;
  }

  @Override
  public boolean run(Options options, Site site) {
    Format format = FormatOption.chosen(options);
    Optional<String> by = options.choice("--by", "user", "account", "partition");
    int top = options.count("--top").orElse(Integer.MAX_VALUE);
    Optional<String> sort =
        options.value("--sort").or(() -> options.value("--top").map(_ -> "wasted_core_hours"));
    Sheet<?> sheet =
        by.isPresent()
            ? groups(
                options,
                site,
                WrongUse.unless(() -> new Sheet<>(Columns.ofGroups(by.get()), format, sort)),
                by)
            : jobs(
                options,
                site,
                WrongUse.unless(() -> new Sheet<>(Columns.ofJobs(), format, sort)),
                format.isForPeople() && !options.has("--all-tasks"));
    UsageTotals all = UsageTotals.merged(groups.values());
    sheet.print(options.has("--reverse"), top, Columns.cells(all), site.out());
    site.out().flush();
    if (leftOut > 0) {
      String attempts = Figures.count(leftOut, "earlier attempt");
      site.log().info("left out " + attempts + " of requeued jobs; -D lists every attempt.");
    }
    if (all.jobs() == 0) {
      Selection.unknownAccount(options, site).ifPresent(site.log()::info);
    }
    if (format.isForPeople()) {
      if (arrays.values().stream().anyMatch(FoldedArray::hasSeveral)) {
        site.log()
            .info(
                "an array has one line, with its longest task's run time; --all-tasks lists each"
                    + " task.");
      }
      if (sheet.size() > top) {
        site.log()
            .info(
                "the total is of all "
                    + Figures.count(all.jobs(), "job")
                    + ", not of these lines alone.");
      }
      explain(all, withSteps(options, site), site.log());
    }
    return true;
  }

  private Sheet<?> groups(
      Options options,
      Site site,
      Sheet<Map.Entry<String, UsageTotals>> sheet,
      Optional<String> by) {
    read(options, site, some -> new Digest(totals(some, by), List.of(), List.of()), _ -> {});
    groups.entrySet().forEach(group -> sheet.add(sheet.line(group)));
    return sheet;
  }

  private Sheet<?> jobs(Options options, Site site, Sheet<Assessment> sheet, boolean folds) {
    read(
        options,
        site,
        some ->
            new Digest(
                totals(some, Optional.empty()),
                some.stream().map(sheet::line).toList(),
                folds && some.stream().anyMatch(job -> FoldedArray.arrayOf(job).isPresent())
                    ? some
                    : List.of()),
        digest -> {
          for (int i = 0; i < digest.lines().size(); i++) {
            if (digest.tasks().isEmpty() || !fold(digest.tasks().get(i), sheet.size())) {
              sheet.add(digest.lines().get(i));
            }
          }
        });
    arrays.values().forEach(array -> array.writeTo(sheet));
    return sheet;
  }

  /** Whether the job is a task whose array already has its line. */
  private boolean fold(Assessment job, int place) {
    Optional<String> array = FoldedArray.arrayOf(job);
    boolean known = array.filter(arrays::containsKey).isPresent();
    array.ifPresent(id -> arrays.computeIfAbsent(id, _ -> new FoldedArray(job, place)).add(job));
    return known;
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
      Options options,
      Site site,
      Function<List<Assessment>, Digest> prepare,
      Consumer<Digest> lines) {
    Consumer<Digest> sink =
        digest -> {
          digest.totals().forEach((key, totals) -> groups.merge(key, totals, UsageTotals::merge));
          lines.accept(digest);
        };
    boolean every = options.has("--duplicates");
    List<Field> fields = withSteps(options, site) ? Field.withCounts(Field.LISTED) : Field.LISTED;
    Consumer<JobRecord> count =
        job -> leftOut += every || !job.isCurrent() ? 0 : job.earlierAttempts();
    Selection.read(
        options,
        site,
        fields,
        listing ->
            site.assessments()
                .forEach(
                    jobs -> listing.forEach(jobs.andThen(count)),
                    Selection.attempts(options),
                    Effort.STORED,
                    prepare,
                    sink));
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
    if (totals.jobs() > 0) {
      log.info("each job counts in full; `jobstats usage` counts only the part in the period.");
    }
    if (!steps && totals.measured() < totals.jobs()) {
      log.info("--steps adds Slurm's own counts for ended jobs without a summary.");
    }
  }
}
