package jobstats.cli.metrics;

import java.net.InetSocketAddress;
import java.util.List;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.WrongUse;
import jobstats.cli.targets.TargetFile;
import jobstats.core.config.BackfillConfig;
import jobstats.core.process.HeapTrimmer;
import jobstats.insight.guard.GuardConfig;

/** {@code jobstats metrics}. */
public final class MetricsCommand implements Subcommand {
  public static final int PORT = 8492;

  private static final long MOST_GARBAGE = 3 << 20;

  @Override
  public void describe(CommandHelp help) {
    help.summary(
            "Serve the timers' metrics to Prometheus, for the alerts. These are the metrics of the"
                + " guard, the backfill and `jobstats targets`. It also serves the lists of"
                + " targets, for http_sd_configs.",
            "jobstats-metrics.service runs it. It changes nothing, and shows no user and no job.")
        .option(
            "HOST:PORT",
            "Where to listen. The default is 127.0.0.1:"
                + PORT
                + "; :"
                + PORT
                + " is every address.",
            "--listen")
        .option(
            "DIR",
            "The --dir of `jobstats targets`. The default is " + TargetFile.DIRECTORY + ".",
            "--targets-dir")
        .examples("jobstats metrics --listen :" + PORT + "    # for a Prometheus on another host");
  }

  @Override
  public boolean run(Options options, Site site) {
    InetSocketAddress address =
        ListenOption.address(options, "--listen", "127.0.0.1:" + PORT)
            .orElseThrow(() -> new WrongUse("--listen is off, so there is nothing to serve"));
    try (TimerMetricsServer server =
        new TimerMetricsServer(
            address,
            options.path("--targets-dir").orElse(TargetFile.DIRECTORY),
            List.of(
                GuardConfig.of(site.config()).stateDir(),
                BackfillConfig.of(site.config()).stateDir()),
            site.log().withoutRepeats(site.clock()))) {
      site.log().info("listening on port " + server.port() + ".");
      HeapTrimmer heap = new HeapTrimmer(MOST_GARBAGE);
      while (true) {
        heap.trim();
        Thread.sleep(1000);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return true;
    }
  }
}
