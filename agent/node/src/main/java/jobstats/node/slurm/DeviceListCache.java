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
  private long confTimes;
  private Optional<Long> endedSlurmd = Optional.empty();
  private Optional<Listed> firstOfSlurmd = Optional.empty();
  private long lookedAt;

  private record Listed(DeviceList list, Optional<Long> slurmdPid) {}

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
    if (!gpus.equals(gpusByDriver.put(driver, gpus))) {
      query.expire();
    }
    Optional<Listed> last = query.answer();
    Optional<Long> pid = last.flatMap(Listed::slurmdPid);
    if (Math.abs(nowMillis - lookedAt) >= LOOK_MILLIS) {
      lookedAt = nowMillis;
      long times = confTimes();
      Optional<Long> ended = pid.filter(id -> !DeviceListQuery.isAlive(id));
      if (times != confTimes || (ended.isPresent() && !ended.equals(endedSlurmd))) {
        query.expire();
      }
      confTimes = times;
      endedSlurmd = ended;
    }
    query.refresh(nowMillis, pid.isPresent() ? WATCHED_AGE : UNWATCHED_AGE);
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

    DeviceListQuery slurmd = new DeviceListQuery(node);
    Optional<Long> pid = slurmd.slurmdPid();
    Listed listed = new Listed(list(slurmd, pid), pid);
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
