package jobstats.core.slurm;

import java.nio.file.Path;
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
import org.jspecify.annotations.Nullable;

/** Finds Slurm's commands, and runs them so that a user's own settings change nothing. */
public final class Slurm {
  private final SlurmConfig config;
  private final Log log;
  private @Nullable SlurmVersion version;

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
    return new Command(all, environment, config.timeout());
  }

  /** The jobs of a cluster, or of the local one. This is where their source is chosen. */
  public JobRepository jobs(Optional<String> cluster, InstantSource clock) {
    return new SacctJobRepository(this, cluster, clock);
  }

  /** The name of the cluster that Slurm's commands mean, also while its controller is down. */
  public String localCluster() {
    return ClusterName.checked(
        SlurmConfFile.find(config.conf())
            .flatMap(file -> SlurmConfFile.read(file).first("ClusterName"))
            .orElseGet(() -> SlurmSettings.ask(this, Optional.empty()).one("ClusterName")));
  }

  public synchronized SlurmVersion version() {
    if (version == null) {
      version = SlurmVersion.parse(command("sacct", List.of("-V")).run());
    }
    return version;
  }

  private Path program(String name) {
    return config
        .binDir()
        .map(dir -> dir.resolve(name))
        .or(() -> Command.find(name))
        .orElseThrow(
            () ->
                new Failure(
                    "cannot find Slurm's "
                        + name
                        + " in PATH or the usual places. Set slurm.bin_dir."));
  }
}
