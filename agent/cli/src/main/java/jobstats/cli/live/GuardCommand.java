package jobstats.cli.live;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.cli.check.Controller;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.FormatOption;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.WrongUse;
import jobstats.core.fault.Failure;
import jobstats.core.slurm.Squeue;
import jobstats.insight.guard.Action;
import jobstats.insight.guard.GuardConfig;
import jobstats.insight.guard.GuardPass;
import jobstats.insight.mail.MailConfig;
import jobstats.insight.table.Format;

/** {@code jobstats guard}: one pass over the policies, or their replay over past jobs. */
public final class GuardCommand implements Subcommand {
  @Override
  public void describe(CommandHelp help) {
    help.summary(
            "Warn or cancel jobs with idle GPUs. It applies guard.policies to the running jobs"
                + " once, and exits. jobstats-guard.timer repeats it.")
        .flag("Say what would be done, and change nothing.", "--dry-run")
        .flag("Say what would have been done to past jobs, and change nothing.", "--replay")
        .option(
            "TIME",
            "Start the replay at this time, such as 2026-03-01 or now-30days. With --try, the"
                + " default is a week before the end.",
            "-S",
            "--starttime")
        .option("TIME", "End the replay at this time. The default is now.", "-E", "--endtime")
        .option(
            "PAIRS",
            "Compare pairs of warn_after/cancel_after in the replay, such as 30m/1h,1h/2h. This"
                + " needs no policy.",
            "--try")
        .cluster();
    FormatOption.describe(help)
        .examples(
            "jobstats guard --replay --try 30m/1h,1h/2h",
            "jobstats guard --replay -S now-30days",
            "jobstats guard --dry-run");
  }

  @Override
  public boolean run(Options options, Site site) {
    Format format = FormatOption.chosen(options);
    if (!options.has("--replay")
        && Stream.of("--starttime", "--endtime", "--try").anyMatch(options::has)) {
      throw new WrongUse("only --replay takes -S, -E and --try.");
    }
    if (options.has("--replay") && !options.has("--starttime") && !options.has("--try")) {
      throw new WrongUse("--replay needs -S, as in -S now-30days.");
    }
    GuardConfig config = GuardConfig.of(site.config());
    if (config.policies().isEmpty() && !options.has("--try")) {
      throw new Failure(
          "the guard is off, as "
              + site.config().where()
              + " has no guard.policies.\n"
              + "To choose their times, run: jobstats guard --replay --try 30m/1h,1h/2h");
    }
    if (site.config().prometheus().isOff()) {
      throw new Failure("the guard needs a GPU exporter, and prometheus.exporters is empty.");
    }
    if (options.has("--replay")) {
      new ReplayRun(config, options, site, format).run();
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
    Optional<GuardPass.Result> result =
        options.has("--dry-run")
            ? Optional.of(pass.dryRun())
            : new GuardStatus(config.stateDir(), cluster, site.clock(), site.log())
                .after(pass::run);
    List<Action> actions = result.map(GuardPass.Result::actions).orElse(List.of());
    GuardColumns.printActions(actions, false, format, site.out());
    if (options.has("--dry-run") && format.isForPeople()) {
      site.log()
          .info(
              actions.isEmpty()
                  ? "no job is due for a warning or a cancellation."
                  : "this was a dry run: nothing was sent or cancelled.");
    }
    return result.filter(GuardPass.Result::failed).isEmpty();
  }
}
