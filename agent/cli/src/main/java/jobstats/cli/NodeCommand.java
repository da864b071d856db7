package jobstats.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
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
            "Run the exporter on a compute node. It serves the CPU time, memory, GPUs, I/O and"
                + " energy of the node's jobs to Prometheus.",
            "jobstats-node.service runs this as jobstats-node, with the OPTIONS in"
                + " /etc/default/jobstats-node. It changes nothing on the node.")
        .option(
            "HOST:PORT",
            "Where to serve the jobs' metrics, or off. The default is :9306.",
            "--listen")
        .option(
            "HOST:PORT",
            "Where to serve the GPUs' metrics, or off. The default is :9445.",
            "--gpu-listen")
        .option("FILE", "Use TLS, with this certificate in PEM.", "--tls-cert")
        .option("FILE", "The certificate's private key, in PKCS#8.", "--tls-key")
        .option(
            "FILE",
            "Require basic authentication with the password in this file, and any user name.",
            "--password-file")
        .option(
            "HOSTS",
            "Answer only these hosts, addresses and networks, besides this node and the"
                + " controllers. Without a password, Prometheus needs this unless it runs on a"
                + " controller: for program names, and with PrivateData=jobs for everything.",
            "--allow")
        .option(
            "USERS",
            "Trust these users of this node, by name or uid, like root and system accounts.",
            "--allow-user")
        .option(
            "FILE",
            "Close NVIDIA's driver (NVML) while this file exists, as for a GPU reset. The default"
                + " is /run/jobstats-node.release.",
            "--release-file")
        .option("DIR", "Where procfs is mounted. The default is /proc.", "--proc-root")
        .option("DIR", "Slurm's CgroupMountpoint. The default is /sys/fs/cgroup.", "--cgroup-root")
        .option("DIR", "Where sysfs is mounted. The default is /sys.", "--sys-root")
        .option(
            "DIR",
            "Where a Prolog records which job has each GPU, if you have one. The default is"
                + " /run/gpustat.",
            "--prolog-dir")
        .option(
            "DIR",
            "Where jobstats-node-gpfs.service leaves the output of mmpmon. The default is"
                + " /run/jobstats-node-gpfs.",
            "--gpfs-dir")
        .option(
            "NAME",
            "This node's NodeName, if it cannot be found from the host name.",
            "--node-name")
        .option(
            "pci|file",
            "Used only if `slurmd -G` fails. It states that Slurm has all the GPUs, without MIG, in"
                + " the order of their PCI addresses or device files.",
            "--gpu-order")
        .option("PATH", "Ignored. It is accepted for cgroup_exporter's sake.", "--config.paths")
        .examples(
            "jobstats-node --allow prometheus.example.org",
            "jobstats-node --listen 10.0.0.7:9306 --gpu-listen off");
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
            options.values("--allow-user").stream()
                .flatMap(list -> Stream.of(list.split("[,\\s]+", -1)))
                .toList(),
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
      throw new WrongUse("--listen and --gpu-listen are both off, so there is nothing to serve");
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
