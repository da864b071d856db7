package jobstats.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.WrongUse;
import jobstats.cli.metrics.ListenOption;
import jobstats.core.fault.Failure;
import jobstats.core.file.TextFile;
import jobstats.core.http.Tls;
import jobstats.core.posix.Self;
import jobstats.node.NodeExporter;
import jobstats.node.NodeSettings;
import jobstats.node.port.AllowedHosts;
import jobstats.node.slurm.GpuOrder;
import jobstats.node.slurm.SlurmNode;

/** {@code jobstats-node}, which is also {@code jobstats node}. */
final class NodeCommand implements Subcommand {

  @Override
  public void describe(CommandHelp help) {
    help.summary(
            "Serve the CPU time, memory, GPUs, I/O and energy of this node's jobs to Prometheus.",
            "This is also the program jobstats-node. It only reads.")
        .option("HOST:PORT", "For the jobs' series, or off. The default is :9306.", "--listen")
        .option("HOST:PORT", "For the GPUs' series, or off. The default is :9445.", "--gpu-listen")
        .option("FILE", "Use TLS, with this certificate in PEM.", "--tls-cert")
        .option("FILE", "Its key, in PKCS#8.", "--tls-key")
        .option("FILE", "Ask for this password, under any user name.", "--password-file")
        .option(
            "HOSTS",
            "Answer only these hosts, addresses and networks, this node and the controllers. Where"
                + " PrivateData hides jobs and there is no password, it answers nobody else"
                + " anyway.",
            "--allow")
        .option(
            "FILE",
            "Let go of NVML while this file exists. The default is /run/jobstats-node.release.",
            "--release-file")
        .option("DIR", "The default is /proc.", "--proc-root")
        .option("DIR", "The default is /sys/fs/cgroup.", "--cgroup-root")
        .option(
            "DIR",
            "Where disks, ports, AMD's GPUs and RAPL are. The default is /sys.",
            "--sys-root")
        .option("DIR", "The files of a GPU prolog. The default is /run/gpustat.", "--prolog-dir")
        .option(
            "DIR",
            "The answers of GPFS's mmpmon. The default is /run/jobstats-node-gpfs.",
            "--gpfs-dir")
        .option("NAME", "Slurm's name for this node, if slurm.conf does not tell.", "--node-name")
        .option(
            "pci|file",
            "Where slurmd -G cannot be run: Slurm has all the cards, whole, in this order.",
            "--gpu-order")
        .option("PATH", "Ignored, as Slurm's cgroups are found without it.", "--config.paths");
  }

  @Override
  public boolean run(Options options, Site site) {
    if (options.has("--tls-cert") != options.has("--tls-key")) {
      throw new WrongUse("give both --tls-cert and --tls-key, or neither");
    }
    // A password that cannot be read would lock every scrape out.
    options.path("--password-file").ifPresent(TextFile::secret);
    NodeSettings settings =
        new NodeSettings(
            ListenOption.address(options, "--listen", ":9306"),
            ListenOption.address(options, "--gpu-listen", ":9445"),
            options
                .path("--tls-cert")
                .map(
                    cert ->
                        Tls.context(
                            Optional.of(cert), Optional.of(cert), options.path("--tls-key"))),
            options.path("--password-file"),
            WrongUse.unless(() -> AllowedHosts.parse(String.join(",", options.values("--allow")))),
            options.path("--cgroup-root").orElse(Path.of("/sys/fs/cgroup")),
            options.path("--sys-root").orElse(Path.of("/sys")),
            options.path("--proc-root").orElse(Path.of("/proc")),
            options.path("--prolog-dir").orElse(Path.of("/run/gpustat")),
            options.path("--gpfs-dir").orElse(Path.of("/run/jobstats-node-gpfs")),
            options.path("--release-file").orElse(Path.of("/run/jobstats-node.release")),
            options
                .choice("--gpu-order", "pci", "file")
                .map(order -> GpuOrder.valueOf(order.toUpperCase(Locale.ROOT))),
            new SlurmNode.Identity(
                options.value("--node-name"), Self.hostName(), site.config().slurm().conf()));
    if (settings.listen().isEmpty() && settings.gpuListen().isEmpty()) {
      throw new WrongUse("both ports are off, so there is nothing to serve");
    }
    if (!Files.isDirectory(settings.cgroupRoot())) {
      throw new Failure(
          "there is no directory " + settings.cgroupRoot() + ". Check --cgroup-root.");
    }
    try (NodeExporter exporter =
        new NodeExporter(settings, site.slurm(), site.clock(), site.log())) {
      exporter.stay();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    return true;
  }
}
