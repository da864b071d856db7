package jobstats.node.slurm;

import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.node.collect.KernelFile;

/**
 * slurmd's list of devices. It is asked for again only when slurmd, its files or the driver's GPUs
 * have changed. A running slurmd keeps the list that it started with, so a list that has changed
 * under it is not used.
 */
public final class DeviceListCache {
  private static final long LOOK_MILLIS = 5000;

  /** While slurmd does not answer, and so cannot be watched. */
  private static final Duration UNWATCHED_AGE = Duration.ofMinutes(5);

  private static final Duration WATCHED_AGE = Duration.ofDays(3650);

  private final SlurmNode node;
  private final BackgroundQuery<Listed> query;
  private final Optional<GpuOrder> order;
  private final Map<String, List<List<String>>> gpusByDriver = new ConcurrentHashMap<>();
  private volatile String inputs = "";
  private Optional<Listed> firstOfSlurmd = Optional.empty();
  private long lookedAt;

  /** {@code inputs} stands for all that the list was made from. */
  private record Listed(DeviceList list, Optional<Long> slurmdPid, String inputs) {}

  public DeviceListCache(SlurmNode node, Optional<GpuOrder> order, Log log) {
    this.order = order;
    this.node = node;
    query = new BackgroundQuery<>(this::ask, node.thread(), log);
  }

  /**
   * Empty while it is being asked for, and while it cannot be had.
   *
   * @param gpus the device names of each GPU that {@code driver} has now, in PCI order
   */
  public synchronized Optional<DeviceList> get(
      String driver, List<List<String>> gpus, long nowMillis) {
    boolean otherGpus = !gpus.equals(gpusByDriver.put(driver, gpus));
    if (otherGpus || Math.abs(nowMillis - lookedAt) >= LOOK_MILLIS) {
      lookedAt = nowMillis;
      inputs = gpusByDriver + " " + confTimes();
    }
    Optional<Listed> last = query.answer();
    Optional<Long> pid = last.flatMap(Listed::slurmdPid);
    boolean outdated =
        last.filter(listed -> !listed.inputs().equals(inputs)).isPresent()
            || pid.filter(id -> !new File("/proc/" + id).exists()).isPresent();
    query.refresh(
        nowMillis, outdated ? Duration.ZERO : pid.isPresent() ? WATCHED_AGE : UNWATCHED_AGE);
    return last.filter(_ -> query.failure().isEmpty()).map(Listed::list);
  }

  /** Why there is none. */
  public Optional<String> failure() {
    return query.failure();
  }

  private long confTimes() {
    File directory = node.confFile().map(file -> file.resolveSibling(".").toFile()).orElse(null);
    return directory == null
        ? 0
        : KernelFile.namesIn(directory).stream()
            .filter(name -> name.endsWith(".conf"))
            .mapToLong(name -> new File(directory, name).lastModified())
            .sum();
  }

  private Listed ask() {
    String from = inputs;
    DeviceListQuery slurmd = new DeviceListQuery(node);
    Optional<Long> pid = slurmd.slurmdPid();
    Listed listed = new Listed(list(slurmd, pid), pid, from);
    if (pid.isEmpty() || !firstOfSlurmd.flatMap(Listed::slurmdPid).equals(pid)) {
      firstOfSlurmd = Optional.of(listed);
    }
    if (!firstOfSlurmd.orElseThrow().list().equals(listed.list())) {
      throw new Failure("its GPUs have changed since slurmd started. Restart slurmd.");
    }
    return listed;
  }

  private DeviceList list(DeviceListQuery slurmd, Optional<Long> pid) {
    try {
      return slurmd.ask(pid);
    } catch (Failure e) {
      List<List<String>> gpus = gpusByDriver.values().stream().flatMap(List::stream).toList();
      return order.flatMap(given -> given.list(gpus)).orElseThrow(() -> e);
    }
  }
}
