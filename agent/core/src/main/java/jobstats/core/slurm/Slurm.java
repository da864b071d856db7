package jobstats.core.slurm;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.core.accounting.JobRepository;
import jobstats.core.config.SlurmConfig;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.fault.Printable;
import jobstats.core.job.ClusterName;
import jobstats.core.process.Command;
import jobstats.core.process.Deadline;
import org.jspecify.annotations.Nullable;

/** Finds Slurm's commands, and runs them so that a user's own settings change nothing. */
public final class Slurm {
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private final SlurmConfig config;
  private final Log log;
  private @Nullable SlurmVersion version;
  private volatile @Nullable String localCluster;

  public Slurm(SlurmConfig config, Log log) {
    this.config = config;
    this.log = log;
  }

  public Command command(String name, List<String> arguments) {
    List<String> all = new ArrayList<>(List.of(program(name).toString()));
    all.addAll(arguments);
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment
        .keySet()
        .removeIf(
            key ->
                key.startsWith("SACCT")
                    || key.startsWith("SCANCEL_")
                    || key.startsWith("SCONTROL_")
                    || key.startsWith("SINFO_")
                    || key.startsWith("SQUEUE_")
                    || key.equals("SLURM_CLUSTERS"));
    environment.put("SLURM_TIME_FORMAT", "%s");
    environment.put("SLURM_BITSTR_LEN", "0");
    // Without these, glibc looks at the zone's file for each time printed, and merges small free
    // blocks over and over: a third of a long list's time.
    environment.putIfAbsent("TZ", ":/etc/localtime");
    environment.putIfAbsent("GLIBC_TUNABLES", "glibc.malloc.mxfast=0");
    config.conf().ifPresent(conf -> environment.put("SLURM_CONF", conf.toString()));
    log.debug("running " + Printable.excerpt(String.join(" ", all), 600));
    return new Command(all, environment, config.timeout(), Optional.of("slurm.timeout"));
  }

  /** The jobs of a cluster, or of the local one. This is where their source is chosen. */
  public JobRepository jobs(Optional<String> cluster, InstantSource clock) {
    return new SacctJobRepository(this, cluster, clock);
  }

  /** The name of the cluster that Slurm's commands mean, also while its controller is down. */
  public String localCluster() {
    String name = localCluster;
    if (name == null) {
      name = ClusterName.checked(findLocalCluster());
      localCluster = name;
    }
    return name;
  }

  /** The option that aims squeue or scontrol at a cluster. Naming one costs a call to slurmdbd. */
  public String aimAt(String cluster) {
    try {
      return cluster.equals(localCluster()) ? "--local" : "--clusters=" + cluster;
    } catch (Failure _) {
      return "--clusters=" + cluster;
    }
  }

  public synchronized SlurmVersion version() {
    if (version == null) {
      version = SlurmVersion.parse(command("sacct", List.of("-V")).run());
    }
    return version;
  }

  /** A slurm.conf in a usual place may not be the one that the commands read, so it comes last. */
  private String findLocalCluster() {
    Optional<String> inFile = Optional.empty();
    try {
      inFile =
          SlurmConfFile.find(config.conf())
              .flatMap(file -> SlurmConfFile.read(file).first("ClusterName"));
    } catch (Failure e) {
      log.debug(Failure.reason(e));
    }
    if (inFile.isPresent() && (config.conf().isPresent() || System.getenv("SLURM_CONF") != null)) {
      return inFile.get();
    }
    try {
      return (inFile.isPresent() ? Deadline.after(PATIENCE) : Deadline.NONE)
          .await(() -> SlurmSettings.ask(this, Optional.empty()).one("ClusterName"));
    } catch (Failure e) {
      return inFile.orElseThrow(() -> e);
    }
  }

  private Path program(String name) {
    Optional<Path> configured = config.binDir().map(dir -> dir.resolve(name));
    if (configured.filter(Files::notExists).isPresent()) {
      throw new Failure(
          "cannot run %s: no such file. Check slurm.bin_dir.".formatted(configured.get()));
    }
    return configured
        .or(() -> Command.find(name))
        .orElseThrow(
            () ->
                new Failure(
                    "cannot find Slurm's "
                        + name
                        + " in PATH or the usual places. Set slurm.bin_dir."));
  }
}
