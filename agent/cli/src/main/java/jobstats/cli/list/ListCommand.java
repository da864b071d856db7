package jobstats.cli.list;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.FormatOption;
import jobstats.cli.command.Options;
import jobstats.cli.command.Selection;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.WrongUse;
import jobstats.core.fault.Log;
import jobstats.core.text.Figures;
import jobstats.insight.table.Footer;
import jobstats.insight.table.Format;
import jobstats.insight.table.Sheet;
import jobstats.insight.totals.Columns;
import jobstats.insight.totals.Totals;

/** {@code jobstats list}: many jobs, from sacct and never from Prometheus. */
public final class ListCommand implements Subcommand {

  private final Map<String, FoldedArray> arrays = new HashMap<>();

  @Override
  public void describe(CommandHelp help) {
    help.summary(
        "List jobs with their efficiencies and wasted hours. Without options, these are your own of"
            + " the last 7 days.");
    Selection.describe(help);
    help.option("user|account|partition", "Print totals instead of jobs.", "--by")
        .option(
            "COLUMN",
            "Sort by a column of the CSV: numbers from high to low, texts from A to Z.",
            "--sort")
        .flag("Reverse the order.", "--reverse")
        .option(
            "N",
            "Print only the first N lines. Without --sort, those that wasted the most core-hours.",
            "--top")
        .flag("Give each task of an array its own line in the table too.", "--all-tasks")
        .flag(
            "For jobs without a summary, use what Slurm counted of their steps. This is slower.",
            "--steps");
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
    Sheet<?> sheet;
    ListedJobs jobs;
    if (by.isPresent()) {
      Sheet<Map.Entry<String, Totals>> ofGroups =
          WrongUse.unless(() -> new Sheet<>(Columns.ofGroups(by.get()), format, sort));
      jobs = ListedJobs.read(options, site, job -> job.details().get(by.get()), _ -> () -> {});
      jobs.groups().entrySet().forEach(group -> ofGroups.add(ofGroups.line(group)));
      sheet = ofGroups;
    } else {
      Sheet<Columns.JobLine> ofJobs =
          WrongUse.unless(() -> new Sheet<>(Columns.ofJobs(), format, sort));
      boolean folds = format.isForPeople() && !options.has("--all-tasks");
      jobs = ListedJobs.read(options, site, _ -> "", job -> prepare(job, ofJobs, folds));
      arrays.values().forEach(array -> array.writeTo(ofJobs));
      sheet = ofJobs;
    }
    Totals all = jobs.total();
    sheet.print(options.has("--reverse"), top, Footer.of(Columns.ofTotals(), all), site.out());

    Log log = site.log();
    jobs.leftOutNote().ifPresent(log::info);
    if (all.jobs() == 0) {
      Selection.unknownAccount(options, site).ifPresent(log::info);
    }
    if (format.isForPeople()) {
      log.info(Selection.whose(Selection.scope(options)));
      if (arrays.values().stream().anyMatch(FoldedArray::hasSeveral)) {
        log.info(
            "an array has one line, with its longest task's run time; --all-tasks lists each"
                + " task.");
      }
      if (sheet.size() > top) {
        log.info(
            "the total is of all "
                + Figures.count(all.jobs(), "job")
                + ", not of these lines alone.");
      }
      jobs.explain(log);
    }
    jobs.trialNote().ifPresent(log::info);
    return true;
  }

  /** Spells the job's line, and returns what adds it. Only a task's assessment is kept for that. */
  private Runnable prepare(Columns.JobLine job, Sheet<Columns.JobLine> sheet, boolean folds) {
    Sheet.Line line = sheet.line(job);
    Optional<String> array = FoldedArray.arrayOf(job.assessment()).filter(_ -> folds);
    if (array.isEmpty()) {
      return () -> sheet.add(line);
    }
    return () -> {
      if (!arrays.containsKey(array.get())) {
        sheet.add(line);
      }
      arrays.computeIfAbsent(array.get(), _ -> new FoldedArray(job, sheet.size() - 1)).add(job);
    };
  }
}
