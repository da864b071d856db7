package jobstats.core.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import jobstats.core.job.ClusterName;

/**
 * The {@code slurm} section.
 *
 * @param aliases other names that {@code -c} takes, each with Slurm's own
 */
public record SlurmConfig(
    Optional<Path> binDir, Optional<Path> conf, Duration timeout, Map<String, String> aliases) {
  static SlurmConfig of(Setting section) {
    section.withKeys("bin_dir", "conf", "timeout", "cluster_aliases");
    return new SlurmConfig(
        section.get("bin_dir").optionalFile(),
        section.get("conf").optionalFile(),
        section.get("timeout").positiveDuration(Duration.ofSeconds(60)),
        section.get("cluster_aliases").textsByKey());
  }

  /** Slurm's name for the cluster that a user calls {@code name}. */
  public String cluster(String name) {
    return ClusterName.checked(aliases.getOrDefault(name, name));
  }
}
