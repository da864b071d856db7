package jobstats.cli.live;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.cli.check.Controller;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.SpanTime;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.Usage;
import jobstats.cli.command.WrongUse;
import jobstats.cli.list.Format;
import jobstats.cli.list.Sheet;
import jobstats.core.fault.Failure;
import jobstats.core.slurm.Squeue;
import jobstats.core.text.Figures;
import jobstats.insight.guard.Action;
import jobstats.insight.guard.GuardConfig;
import jobstats.insight.guard.GuardPass;
import jobstats.insight.guard.Replay;
import jobstats.insight.mail.MailConfig;

/** {@code jobstats guard}: one pass over the policies, or their replay over past jobs. */
public final class GuardCommand implements Subcommand {
  @Override
  public void describe(Usage usage) {
    usage
        .summary(
            "Warn the owners of idle GPUs, and cancel their jobs where a policy asks for it. This"
                + " is one pass; jobstats-guard.timer repeats it.")
        .flag("Say what would be done, and change nothing.", "--dry-run")
        .flag("Say what would have been done to past jobs, and change nothing.", "--replay")
        .option("TIME", "Replay from then, such as 2026-03-01 or now-30days.", "-S", "--starttime")
        .option("TIME", "Replay until then. The default is now.", "-E", "--endtime")
        .cluster();
    Format.describe(usage)
        .examples("jobstats guard --replay -S now-30days", "jobstats guard --dry-run");
  }

  @Override
  public boolean run(Options options, Site site) {
    Format format = Format.chosen(options);
    if (options.has("--replay") != options.has("--starttime")
        || (options.has("--endtime") && !options.has("--replay"))) {
      throw new WrongUse(
          "--replay needs -S, as in -S now-30days, and only --replay takes -S and -E.");
    }
    GuardConfig config = GuardConfig.of(site.config());
    if (config.policies().isEmpty()) {
      throw new Failure(
          "the guard is off, as " + site.config().where() + " has no guard.policies.");
    }
    if (site.config().prometheus().isOff()) {
      throw new Failure("the guard needs a GPU exporter, and prometheus.exporters is empty.");
    }
    if (options.has("--replay")) {
      replay(config, options, site, format);
      return true;
    }
    String cluster = Controller.clusterOf(options, site);
    GuardPass pass =
        new GuardPass(
            config,
            MailConfig.of(site.config()),
            new Squeue(site.slurm(), cluster),
            site.prometheus(),
            site.clock(),
            site.log());
    GuardPass.Result result = options.has("--dry-run") ? pass.dryRun() : pass.run();
    print(result.actions(), false, format, site);
    if (options.has("--dry-run") && format.isForPeople()) {
      site.log()
          .info(
              result.actions().isEmpty()
                  ? "nothing is due."
                  : "this was a dry run: nothing was sent or cancelled.");
    }
    return !result.failed();
  }

  private static void replay(GuardConfig config, Options options, Site site, Format format) {
    Instant now = site.clock().instant();
    long from = SpanTime.parse(options.value("--starttime").orElseThrow(), now);
    long until =
        Math.min(
            now.getEpochSecond(), SpanTime.parse(options.value("--endtime").orElse("now"), now));
    if (from >= until) {
      throw new WrongUse("-S must be in the past, and before -E.");
    }
    Replay.Result result =
        new Replay(config, site.prometheus(), from, until).over(site.jobs(site.cluster(options)));
    print(result.actions(), true, format, site);
    if (format.isForPeople()) {
      site.out().println((result.actions().isEmpty() ? "" : "\n") + record(result));
      site.out().flush();
    }
    if (result.unseen() > 0) {
      site.log()
          .info(
              "Prometheus has no GPU samples of "
                  + Figures.count(result.unseen(), "job")
                  + ". It keeps them for a limited time.");
    }
    if (result.withheld() > 0) {
      site.log()
          .info(
              "more than guard.max_cancels were due in "
                  + result.withheld()
                  + " of the passes, which cancelled nothing.");
    }
  }

  private static String record(Replay.Result result) {
    List<Action> cancelled =
        result.actions().stream().filter(action -> action.kind() == Action.Kind.CANCEL).toList();
    long warned = result.actions().stream().map(Action::job).distinct().count();
    long resumed = cancelled.stream().filter(action -> action.period().resumes()).count();
    String counts =
        "Of %s under a policy, %s would have been warned and %s cancelled"
            .formatted(Figures.count(result.covered(), "job"), warned, cancelled.size());
    return cancelled.isEmpty()
        ? counts + "."
        : counts
            + ", which frees "
            + Figures.brief(cancelled.stream().mapToDouble(Action::gpuHoursFreed).sum())
            + " GPU-hours.\n"
            + "Wrong kills: "
            + resumed
            + " of "
            + cancelled.size()
            + " ("
            + Figures.percent(100.0 * resumed / cancelled.size())
            + ") went back to work later.";
  }

  /** A pass that does nothing prints no table, so that cron sends no mail. */
  private static void print(List<Action> actions, boolean replay, Format format, Site site) {
    if (!actions.isEmpty() || !format.isForPeople()) {
      Sheet<Action> sheet =
          new Sheet<>(
              LiveColumns.ofActions(replay, format.isForPeople()), format, Optional.empty());
      actions.forEach(action -> sheet.add(sheet.line(action)));
      sheet.print(false, Integer.MAX_VALUE, Map.of(), site.out());
      site.out().flush();
    }
  }
}
