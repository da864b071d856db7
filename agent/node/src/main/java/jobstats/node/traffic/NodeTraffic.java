package jobstats.node.traffic;

import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongConsumer;
import jobstats.core.series.NodeMetric;
import jobstats.core.summary.Channel;
import jobstats.node.collect.Exposition;
import jobstats.node.collect.KernelLines;
import jobstats.node.collect.Labels;

/**
 * What the node reads and writes, and each job's part of it. The increase between two readings is a
 * job's if no other job was seen from the first to the second.
 *
 * <p>With fewer than two jobs there is a reading each time that the jobs are listed, so a job's
 * part runs from the second before it is first seen to the second in which it ends. Otherwise only
 * a scrape needs one. Readings have a thread of their own, as a file can hang.
 */
public final class NodeTraffic {
  /** A longer interval in which a job came or went is too little its own. */
  private static final double LONGEST_EDGE_SECONDS = 5;

  private static final Duration PATIENCE = Duration.ofMillis(250);

  private static final Duration HANGING = Duration.ofSeconds(5);

  private final Map<Channel, ChannelCounter> channels = new EnumMap<>(Channel.class);
  private final Runnable wake;

  // The rest is guarded by this object's lock.
  private final Map<Channel, Counts> totals = new EnumMap<>(Channel.class);
  private final Set<JobTraffic> seen = new HashSet<>();
  private List<JobTraffic> present = List.of();
  private List<JobTraffic> presentBefore = List.of();
  private double readAtSeconds = Double.NaN;
  private boolean asked;
  private long askedAtNanos;

  /**
   * {@code starter} gives the work a thread, on which it is done with the time whenever the result
   * is run. {@code gpfs} is the directory of mmpmon's answers.
   */
  public NodeTraffic(Path proc, Path sys, Path gpfs, Function<LongConsumer, Runnable> starter) {
    KernelLines lines = new KernelLines();
    File sysfs = sys.toFile();
    for (Channel channel : Channel.values()) {
      TrafficSource source =
          switch (channel) {
            case LUSTRE -> new LustreMounts(proc.toFile(), sysfs, lines);
            case NFS -> new NfsMounts(proc.toFile(), lines);
            case GPFS -> new GpfsMounts(gpfs.toFile(), lines);
            case DISK -> new SysfsDevices(() -> LocalDisks.in(sysfs), lines);
            case INFINIBAND -> new SysfsDevices(() -> NetworkPorts.infiniband(sysfs), lines);
            case ETHERNET -> new SysfsDevices(() -> NetworkPorts.ethernet(sysfs), lines);
          };
      channels.put(channel, new ChannelCounter(source));
    }
    wake = starter.apply(this::readIfAsked);
  }

  /** Notes the jobs that have just been listed. */
  public synchronized void saw(List<JobTraffic> jobs, boolean forScrape) {
    present = jobs;
    noteSeen();
    if (!asked && (forScrape || jobs.size() < 2)) {
      asked = true;
      askedAtNanos = System.nanoTime();
      wake.run();
    }
  }

  /**
   * Waits a moment for the reading that is under way, which has the last second of a job that has
   * just ended. Then it adds the node's counters, unless that reading hangs.
   */
  public synchronized void write(Exposition out) {
    try {
      for (long left = patienceLeft(); asked && left > 0; left = patienceLeft()) {
        TimeUnit.NANOSECONDS.timedWait(this, left);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    out.add(NodeMetric.NODE_JOBS, Labels.NONE, present.size());
    if (asked && System.nanoTime() - askedAtNanos > HANGING.toNanos()) {
      return;
    }
    totals.forEach(
        (channel, counts) -> {
          Labels labels = Labels.NONE.with(NodeMetric.CHANNEL_LABEL, channel.key());
          out.add(NodeMetric.NODE_READ, labels, counts.read());
          out.add(NodeMetric.NODE_WRITTEN, labels, counts.written());
          if (!channel.isNetwork() && channel != Channel.DISK) {
            out.add(NodeMetric.NODE_METADATA_OPERATIONS, labels, counts.operations());
          }
        });
  }

  private long patienceLeft() {
    return askedAtNanos + PATIENCE.toNanos() - System.nanoTime();
  }

  private void readIfAsked(long nowMillis) {
    double seconds;
    synchronized (this) {
      if (!asked) {
        return;
      }
      seconds = Math.max(0, nowMillis / 1000.0 - readAtSeconds);
    }
    long began = System.nanoTime();
    Map<Channel, Counts> increases = new EnumMap<>(Channel.class);
    try {
      channels.forEach(
          (channel, counter) ->
              counter.advance(nowMillis, seconds).ifPresent(more -> increases.put(channel, more)));
    } finally {
      book(increases, nowMillis, seconds, (System.nanoTime() - began) / 1e9);
    }
  }

  private synchronized void book(
      Map<Channel, Counts> increases, long nowMillis, double seconds, double delay) {
    increases.forEach((channel, increase) -> totals.merge(channel, increase, Counts::plus));
    if (seen.size() == 1 && seconds >= 0) {
      boolean throughout = !present.isEmpty() && !presentBefore.isEmpty();
      if (throughout || seconds + delay <= LONGEST_EDGE_SECONDS) {
        seen.iterator().next().add(increases, throughout ? seconds : 0);
      }
    }
    readAtSeconds = nowMillis / 1000.0;
    presentBefore = present;
    seen.clear();
    noteSeen();
    asked = false;
    notifyAll();
  }

  /** Two are enough to know that none was alone. */
  private void noteSeen() {
    for (int i = 0; i < present.size() && seen.size() < 2; i++) {
      seen.add(present.get(i));
    }
  }
}
