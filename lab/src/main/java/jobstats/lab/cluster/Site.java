package jobstats.lab.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;

/**
 * A copy of the product with its own configuration, spool and log. Slurm gives the epilog no
 * environment, so the configuration lies in the tree.
 */
public final class Site implements AutoCloseable {
  private final Lab lab;
  private final String name;
  private final Path tree;
  private final Map<String, String> values = new TreeMap<>();
  private final Map<String, Map<String, String>> sections = new TreeMap<>();

  Site(Lab lab, String name, Path tree) {
    this.lab = lab;
    this.name = name;
    this.tree = tree;
  }

  public String name() {
    return name;
  }

  public Path tree() {
    return tree;
  }

  public Path bin(String program) {
    return tree.resolve("bin").resolve(program);
  }

  public Path configFile() {
    return tree.resolve("etc/config.yaml");
  }

  public Path spool() {
    return tree.resolve("spool");
  }

  /** Writes a configuration that stores through SQL what {@code prometheus} has. */
  public Site configure(URI prometheus, Duration samplingPeriod) {
    lab.run("mkdir", "-p", "-m", "700", spool().toString()).checked();
    return set("slurm.conf", lab.variable("SLURM_CONF"))
        .set("prometheus.url", prometheus)
        .set("prometheus.sampling_period", samplingPeriod.toSeconds() + "s")
        .set("epilog.spool_dir", spool())
        .set("epilog.log_file", logFile())
        .set("database.option_file", lab.optionFile())
        .set("database.name", lab.variable("LAB_DB_NAME"));
  }

  /** Sets {@code key} or {@code section.key} to one line of YAML, and rewrites the file. */
  public synchronized Site set(String key, Object yaml) {
    String[] parts = key.split("\\.", 2);
    (parts.length == 1 ? values : sections.computeIfAbsent(parts[0], _ -> new TreeMap<>()))
        .put(parts[parts.length - 1], yaml.toString());
    return write();
  }

  /** Removes a top-level key or a whole section, and rewrites the file. */
  public synchronized Site unset(String key) {
    values.remove(key);
    sections.remove(key);
    return write();
  }

  /** Has Slurm call this site's epilog for every job. */
  public Site asEpilog() {
    lab.setEpilog(bin("jobstats-epilog"));
    return this;
  }

  /** Runs {@code jobstats} with no environment but the time zone. */
  public Run jobstats(String... arguments) {
    return run("jobstats", "", arguments);
  }

  public Run run(String program, String input, String... arguments) {
    return lab.run(
        Stream.concat(Stream.of(bin(program).toString()), Stream.of(arguments)).toList(),
        Map.of(),
        input);
  }

  /** Calls the epilog as Slurm does. */
  public Run epilog(long rawId) {
    return lab.run(
        List.of(bin("jobstats-epilog").toString()),
        Map.of("SLURM_JOB_ID", Long.toString(rawId), "SLURM_CLUSTER_NAME", lab.cluster()),
        "");
  }

  /** What the epilog and the worker have logged so far. */
  public String log() {
    try {
      return Files.exists(logFile()) ? new String(Files.readAllBytes(logFile()), UTF_8) : "";
    } catch (IOException e) {
      throw Failure.of("cannot read " + logFile(), e);
    }
  }

  /** The live workers that run from this tree. */
  public List<ProcessHandle> workers() {
    return ProcessHandle.allProcesses().filter(process -> isWorker(process.info())).toList();
  }

  /** Kills the workers, which are in their own sessions and would outlive the lab. */
  @Override
  public void close() {
    workers().forEach(ProcessHandle::destroyForcibly);
  }

  private boolean isWorker(ProcessHandle.Info process) {
    // A chroot's own path stands before the tree.
    return process.command().filter(program -> program.contains(tree + "/")).isPresent()
        && process
            .arguments()
            .filter(arguments -> List.of(arguments).contains("worker"))
            .isPresent();
  }

  private Path logFile() {
    return tree.resolve("jobstats.log");
  }

  private Site write() {
    StringBuilder text = new StringBuilder();
    values.forEach((key, value) -> text.append("%s: %s\n".formatted(key, value)));
    sections.forEach(
        (section, keys) -> {
          text.append(section).append(":\n");
          keys.forEach((key, value) -> text.append("  %s: %s\n".formatted(key, value)));
        });
    try {
      Path draft = Files.writeString(tree.resolve("etc/config.new"), text);
      Files.move(draft, configFile(), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw Failure.of("cannot write " + configFile(), e);
    }
    return this;
  }
}
