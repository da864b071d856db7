package jobstats.cli;

import java.time.InstantSource;
import java.util.List;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.mail.MailHandler;
import jobstats.core.config.Config;
import jobstats.core.fault.Log;
import jobstats.core.prometheus.Prometheus;
import jobstats.energy.job.EnergyPipeline;
import jobstats.epilog.SpoolHandler;
import jobstats.epilog.Summariser;
import jobstats.epilog.SummaryHandler;
import jobstats.epilog.WorkerProcess;

/** {@code jobstats worker}: what the epilog starts, or systemd keeps running. */
final class WorkerCommand implements Subcommand {
  @Override
  public void describe(CommandHelp help) {
    help.summary(
            "Store the summaries and send the mail that wait in the spool directory.",
            "jobstats-epilog starts this by itself, unless epilog.start_worker is false.")
        .flag("Keep running when the spool is empty, as a service.", "--stay")
        .examples("jobstats worker --stay    # as jobstats-worker.service does");
  }

  @Override
  public boolean run(Options options, Site site) {
    return new WorkerProcess(
            site.configFile(),
            (config, log) -> handlers(config, log, site.clock()),
            site.log(),
            site.clock())
        .run(options.has("--stay"));
  }

  private static List<SpoolHandler> handlers(Config config, Log log, InstantSource clock) {
    Prometheus prometheus = new Prometheus(config.prometheus(), config.prometheus().access(), log);
    Log once = log.withoutRepeats(clock);
    Summariser summariser =
        new Summariser(prometheus, metrics -> EnergyPipeline.of(config, metrics, once), clock, log);
    return List.of(
        new SummaryHandler(config, summariser, clock, log), MailHandler.of(config, clock, log));
  }
}
