package jobstats.cli.advise;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import jobstats.cli.command.FormatOption;
import jobstats.cli.command.Options;
import jobstats.cli.command.Selection;
import jobstats.cli.command.Site;
import jobstats.core.accounting.JobQuery;
import jobstats.core.text.FigureUnit;
import jobstats.core.text.Figures;
import jobstats.insight.advice.Backtest;
import jobstats.insight.assessment.Share;
import jobstats.insight.table.Cell;
import jobstats.insight.table.Column;
import jobstats.insight.table.Footer;
import jobstats.insight.table.Format;
import jobstats.insight.table.Sheet;

/**
 * {@code jobstats advise --backtest}: one call of sacct selects the jobs, and another finds their
 * users' earlier ones.
 */
final class BacktestRun {

  private static final List<Column<Backtest.Trial>> COLUMNS =
      List.of(
          Column.ofText("job_id", "JobID", trial -> trial.run().label()),
          Column.ofText("state", "State", trial -> trial.run().state().name()),
          Column.of(
              "elapsed_seconds",
              "Elapsed",
              FigureUnit.SECONDS,
              trial -> (double) trial.run().seconds()),
          new Column<>(
              "time_limit_minutes",
              "Limit-min",
              trial -> known(trial.run().asked().seconds() / 60.0)),
          new Column<>(
              "advised_time_minutes",
              "Advised-min",
              trial -> known(trial.seconds().orElse(0) / 60.0)),
          new Column<>("peak_memory_bytes", "Peak", trial -> size(trial.run().peak())),
          new Column<>("memory_bytes", "Memory", trial -> size(trial.run().asked().bytes())),
          new Column<>("advised_memory_bytes", "Advised", trial -> size(trial.bytes().orElse(0))),
          new Column<Backtest.Trial>("killed_by", "Killed", BacktestRun::killers).alignedLeft(),
          new Column<Backtest.Trial>(
                  "slurm_counted", "", trial -> new Cell.Truth(trial.run().usage().isCounted()))
              .notInCsv());

  private BacktestRun() {}

  static void print(Options options, Site site) {
    Format format = FormatOption.chosen(options);
    List<Backtest.Trial> trials = trials(options, site);
    Backtest backtest = new Backtest();
    Sheet<Backtest.Trial> sheet = new Sheet<>(COLUMNS, format, Optional.empty());
    for (Backtest.Trial trial : trials) {
      backtest.add(trial);
      if (!format.isForPeople() || trial.seconds().isPresent() || trial.bytes().isPresent()) {
        sheet.add(sheet.line(trial));
      }
    }
    sheet.print(false, Integer.MAX_VALUE, Footer.NONE, site.out());
    Consumer<String> verdict = format.isForPeople() ? site.out()::println : site.log()::info;
    site.out().flush();
    verdict.accept(
        (format.isForPeople() ? "\n" : "")
            + "Replayed "
            + Figures.count(trials.size(), "job")
            + ", each with what was known at its submission.");
    verdict.accept(score("Memory", backtest.memory(), "GB-hours"));
    verdict.accept(score("Time", backtest.time(), "time"));
    AdviseCommand.noteCounts(trials.stream().map(Backtest.Trial::run).toList(), site);
    long heldBack = trials.stream().filter(Backtest.Trial::heldBack).count();
    if (heldBack > 0) {
      verdict.accept(
          "Advice on time was held back from "
              + Figures.count(heldBack, "job")
              + ", as it would have killed too many of their users' earlier ones.");
    }
  }

  private static List<Backtest.Trial> trials(Options options, Site site) {
    JobQuery query = Selection.query(options, site.clock().instant());
    site.log().info(Selection.whose(query.scope()));
    return AdviseCommand.reader(site.cluster(options), site).trials(query);
  }

  private static String score(String title, Backtest.Score score, String what) {
    return score.advised() == 0
        ? title + ": no job would have been advised."
        : "%s: of %s advised, %s (%s) would have been killed; %s of the unused %s would have been cut."
            .formatted(
                title,
                Figures.count(score.advised(), "job"),
                score.killed(),
                percent(score.killedShare()),
                percent(score.cutShare()),
                what);
  }

  private static String percent(Optional<Share> share) {
    return Figures.fixed(share.map(Share::percent).orElse(0.0), 1) + "%";
  }

  private static Cell killers(Backtest.Trial trial) {
    boolean time = trial.killedByTime().orElse(false);
    if (trial.killedByMemory().orElse(false)) {
      return Cell.of(time ? "time+memory" : "memory");
    }
    return time ? Cell.of("time") : Cell.UNKNOWN;
  }

  private static Cell known(double count) {
    return count > 0 ? Cell.of(count, FigureUnit.COUNT) : Cell.UNKNOWN;
  }

  private static Cell size(double bytes) {
    return bytes > 0 ? Cell.of(bytes, FigureUnit.BYTES) : Cell.UNKNOWN;
  }
}
