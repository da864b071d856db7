package jobstats.node.slurm;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.slurm.Slurm;
import jobstats.core.slurm.SlurmConfFile;
import jobstats.core.slurm.SlurmSettings;
import jobstats.node.cgroup.LiveJob;
import jobstats.node.collect.Collector;
import jobstats.node.collect.Exposition;
import jobstats.node.collect.NodeProblem;

/** What Slurm says of this node and its cluster. No method but {@link #name} waits for Slurm. */
public final class SlurmNode implements Collector, AutoCloseable {
  private static final Duration SETTINGS_AGE = Duration.ofMinutes(30);
  private static final Duration STATUS_AGE = Duration.ofHours(1);

  /** While a node with GPUs has no job. */
  private static final Duration DRAIN_AGE = Duration.ofSeconds(30);

  private final Slurm slurm;
  private final Identity identity;
  private final Supplier<List<LiveJob>> jobs;
  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(1, Thread.ofPlatform().name("slurm").daemon().factory());
  private final BackgroundQuery<SlurmSettings> settings;
  private final BackgroundQuery<NodeStatus> status;
  private final Log log;
  private volatile Optional<SlurmSettings> fileSettings = Optional.empty();
  private volatile Optional<String> name;
  private long fileTime;

  /**
   * What the site has said of this node.
   *
   * @param name Slurm's name for it
   * @param conf its slurm.conf
   */
  public record Identity(Optional<String> name, String host, Optional<Path> conf) {}

  public SlurmNode(Slurm slurm, Identity identity, Supplier<List<LiveJob>> jobs, Log log) {
    this.slurm = slurm;
    this.identity = identity;
    this.jobs = jobs;
    this.log = log;
    name = identity.name();
    settings = new BackgroundQuery<>(() -> SlurmSettings.ask(slurm, Optional.empty()), thread, log);
    status = new BackgroundQuery<>(() -> NodeStatus.ask(slurm, name()), thread, log);
    readFile();
  }

  @Override
  public void sample(long nowMillis) {
    readFile();
    settings.refresh(nowMillis, SETTINGS_AGE);
    status.refresh(nowMillis, STATUS_AGE);
  }

  @Override
  public void write(Exposition out, long nowMillis) {
    settings
        .failure()
        .filter(_ -> settings.answer().isEmpty())
        .ifPresent(
            reason ->
                out.add(
                    NodeProblem.NO_SCONTROL,
                    "The exporter cannot ask Slurm, so it cannot tell whose GPUs are: " + reason));
  }

  /** slurmctld's settings and those of this node's slurm.conf, as far as they are known. */
  public List<SlurmSettings> allSettings() {
    return Stream.concat(settings.answer().stream(), fileSettings.stream()).toList();
  }

  /** Whether Slurm is known to run with no plugin that gives a job a cgroup. */
  public boolean makesNoCgroups() {
    return settings
        .answer()
        .filter(
            known ->
                Stream.of("ProctrackType", "TaskPlugin", "JobAcctGatherType")
                    .flatMap(key -> known.items(key).stream())
                    .noneMatch(plugin -> plugin.endsWith("cgroup")))
        .isPresent();
  }

  /** Whether Slurm is known to have GPUs here. */
  public boolean hasGpus() {
    return status.answer().filter(NodeStatus::hasGpus).isPresent();
  }

  /** Whether the node is known to be drained. While it has no job, each call keeps that fresh. */
  public boolean isDrained(long nowMillis) {
    if (jobs.get().isEmpty()) {
      status.refresh(nowMillis, DRAIN_AGE);
    } else if (status.answer().filter(NodeStatus::drained).isPresent()) {
      status.forget();
    }
    return status.answer().filter(NodeStatus::drained).isPresent();
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }

  Slurm slurm() {
    return slurm;
  }

  /** The one thread that asks Slurm, so that a node never has two questions open. */
  ScheduledExecutorService thread() {
    return thread;
  }

  Optional<SlurmSettings> settings() {
    return settings.answer();
  }

  /** Where slurmctld has its slurm.conf is the last place to look. */
  Optional<Path> confFile() {
    return SlurmConfFile.find(identity.conf())
        .or(
            () ->
                settings.answer().stream()
                    .flatMap(known -> known.all("SLURM_CONF").stream())
                    .map(Path::of)
                    .filter(Files::isReadable)
                    .findFirst());
  }

  /** Slurm's name for this node: as given, as in its cgroups' paths, or as in slurm.conf. */
  String name() {
    name =
        name.or(
                () ->
                    jobs.get().stream()
                        .map(LiveJob::node)
                        .filter(node -> !node.isEmpty())
                        .findAny())
            .or(() -> Optional.of(alias()));
    return name.orElseThrow();
  }

  /** scontrol finds it in slurm.conf, without slurmctld. A dynamic node is not there. */
  private String alias() {
    String names =
        slurm.command("scontrol", List.of("show", "aliases", identity.host())).run().strip();
    if (names.contains(" ")) {
      throw new Failure(
          "Slurm has several nodes on this host. Give this one's name with --node-name.");
    }
    return names.isEmpty() ? identity.host() : names;
  }

  private void readFile() {
    Optional<Path> file = confFile();
    long time = file.map(path -> path.toFile().lastModified()).orElse(0L);
    if (time != fileTime) {
      fileTime = time;
      try {
        fileSettings = file.map(SlurmConfFile::read);
      } catch (Failure e) {
        log.warn(Failure.reason(e));
      }
    }
  }
}
