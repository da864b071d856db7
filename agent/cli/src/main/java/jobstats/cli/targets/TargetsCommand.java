package jobstats.cli.targets;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.WrongUse;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.config.SlurmConfig;
import jobstats.core.fault.Failure;
import jobstats.core.job.ClusterName;
import jobstats.core.series.Exporter;

/** {@code jobstats targets}. */
public final class TargetsCommand implements Subcommand {
  @Override
  public void describe(CommandHelp help) {
    help.summary(
            "List Slurm's nodes as scrape targets for Prometheus. It writes CLUSTER.json, for"
                + " file_sd_configs, and exits. jobstats-targets.timer repeats it.",
            "If slurmctld does not list all the nodes, the file is left as it is.")
        .option("DIR", "Where to write. The default is " + TargetFile.DIRECTORY + ".", "--dir")
        .option(
            "NAMES", "The clusters, as in A,B. The default is the local one.", "-c", "--cluster")
        .option(
            "addr|hostname|name",
            "Scrape each node at its NodeAddr (the default), NodeHostname or NodeName.",
            "--address")
        .option("PORT", "The port of jobstats-node's --listen. The default is 9306.", "--port")
        .option(
            "PORT",
            "The port of its --gpu-listen, or off. The default is 9445 if prometheus.exporters has"
                + " nvidia or amd.",
            "--gpu-port")
        .examples("jobstats targets --dir /etc/prometheus/jobstats -c alpha,beta");
  }

  @Override
  public boolean run(Options options, Site site) {
    PrometheusConfig config = site.config().prometheus();
    TargetList.Address address =
        TargetList.Address.valueOf(
            options
                .choice("--address", "addr", "hostname", "name")
                .orElse("addr")
                .toUpperCase(Locale.ROOT));
    int port = port(options, "--port", TargetList.PORT);
    boolean withGpus =
        options
            .value("--gpu-port")
            .map(text -> !text.equalsIgnoreCase("off"))
            .orElse(TargetList.needsGpuPort(config.exporters().stream().map(Exporter::name)));
    OptionalInt gpuPort =
        withGpus
            ? OptionalInt.of(port(options, "--gpu-port", TargetList.GPU_PORT))
            : OptionalInt.empty();
    if (gpuPort.equals(OptionalInt.of(port))) {
      throw new WrongUse(
          "--port and --gpu-port must differ. For one port alone, give --gpu-port off.");
    }
    boolean sound = true;
    for (String cluster : clusters(options, site)) {
      TargetFile file = new TargetFile(options.path("--dir").orElse(TargetFile.DIRECTORY), cluster);
      TargetList list =
          new TargetList(TargetList.labelsOf(config, cluster), address, port, gpuPort);
      try {
        if (file.update(site.slurm(), list, site.clock())) {
          site.out().println("Wrote " + file.path());
        }
      } catch (Failure e) {
        site.log().warn("cannot bring " + file.path() + " up to date: " + Failure.reason(e));
        sound = false;
      }
    }
    return sound;
  }

  private static List<String> clusters(Options options, Site site) {
    SlurmConfig names = site.config().slurm();
    return options.has("--cluster")
        ? WrongUse.unless(
            () ->
                options.values("--cluster").stream()
                    .flatMap(text -> Arrays.stream(text.split(",", -1)))
                    .map(name -> ClusterName.checked(names.cluster(name)))
                    .distinct()
                    .toList())
        : List.of(site.slurm().localCluster());
  }

  private static int port(Options options, String name, int usual) {
    int port = options.count(name).orElse(usual);
    if (port > 65_535) {
      throw new WrongUse(name + " must be a port up to 65535, not " + port);
    }
    return port;
  }
}
