package jobstats.core.config;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The site's configuration.
 *
 * @param root the whole file, for the sections that other modules read
 */
public record Config(
    Optional<Path> file,
    Setting root,
    SlurmConfig slurm,
    PrometheusConfig prometheus,
    EpilogConfig epilog,
    StoreConfig store) {

  /** Loads the file that {@code option} names, else the one in the usual places, if any. */
  public static Config load(Optional<Path> option) {
    Optional<Path> file = ConfigFile.find(option);
    return of(file, ConfigFile.read(file));
  }

  public static Config of(Optional<Path> file, Setting root) {
    root.withKeys(
        "slurm",
        "prometheus",
        "epilog",
        "store",
        "overwrite_foreign_comments",
        "database",
        "external_database",
        "backfill",
        "notes",
        "workloads",
        "mail",
        "energy",
        "gpus",
        "carbon",
        "banner",
        "server",
        "footprint",
        "guard",
        "usage",
        "digest");
    return new Config(
        file,
        root,
        SlurmConfig.of(root.get("slurm")),
        PrometheusConfig.of(root.get("prometheus")),
        EpilogConfig.of(root.get("epilog")),
        StoreConfig.of(root));
  }

  /**
   * Whether nothing on this host says that summaries are made: neither a section that is about
   * them, nor the epilog's spool. A Prometheus at the default URL may still have the jobs.
   */
  public boolean mayBeTrial() {
    return Stream.of(
                "prometheus",
                "epilog",
                "store",
                "database",
                "external_database",
                "backfill",
                "guard")
            .noneMatch(section -> root.get(section).isWritten())
        && !Files.isDirectory(epilog.spoolDir());
  }

  /** The file's name, for a message that says what to change. */
  public String where() {
    return file.map(Path::toString).orElse("/etc/jobstats/config.yaml");
  }
}
