package jobstats.node;

import java.net.InetSocketAddress;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import jobstats.core.fault.Log;
import jobstats.core.process.HeapTrimmer;
import jobstats.core.slurm.Slurm;
import jobstats.node.cgroup.CgroupCollector;
import jobstats.node.cgroup.LiveJob;
import jobstats.node.collect.CollectorThreads;
import jobstats.node.collect.Exposition;
import jobstats.node.gpu.AmdGpu;
import jobstats.node.gpu.GpuCollector;
import jobstats.node.gpu.GrantBook;
import jobstats.node.gpu.Holders;
import jobstats.node.gpu.nvidia.NvidiaGpus;
import jobstats.node.rapl.RaplCollector;

/** The collectors, and the two ports that serve them. */
public final class NodeExporter implements AutoCloseable {
  private static final long MOST_GARBAGE = 2 << 20;

  private final CollectorThreads collectors;
  private final List<MetricsPort> ports = new ArrayList<>();
  private volatile List<LiveJob> jobs = List.of();

  public NodeExporter(NodeSettings settings, Slurm slurm, InstantSource clock, Log log) {
    collectors = new CollectorThreads(clock, log);
    Holders holders =
        new Holders(
            () -> jobs,
            settings.prologDirectory(),
            new GrantBook(slurm, settings.nodeName(), log.withoutRepeats(clock)),
            settings.gpusByPci());
    collectors.start(
        "cgroup",
        thread ->
            new CgroupCollector(settings.cgroupRoot(), thread, live -> jobs = live, clock, log));
    collectors.start("rapl", _ -> new RaplCollector(settings.sys()));
    if (settings.gpuListen().isPresent()) {
      collectors.start("nvidia", _ -> new GpuCollector(new NvidiaGpus(), holders));
      collectors.start("amd", _ -> new GpuCollector(() -> AmdGpu.all(settings.sys()), holders));
    }
    settings
        .listen()
        .ifPresent(address -> open(address, settings, Exposition.Part.CGROUP, Exposition.Part.OWN));
    // Our own series are on one port, so that a job's are all of one scrape.
    Exposition.Part besides =
        settings.listen().isPresent() ? Exposition.Part.GPU : Exposition.Part.OWN;
    settings
        .gpuListen()
        .ifPresent(address -> open(address, settings, Exposition.Part.GPU, besides));
  }

  /** Keeps the process small, until it is stopped. */
  public void stay() throws InterruptedException {
    HeapTrimmer heap = new HeapTrimmer(MOST_GARBAGE);
    while (true) {
      heap.trim();
      Thread.sleep(250);
    }
  }

  @Override
  public void close() {
    ports.forEach(MetricsPort::close);
    collectors.close();
  }

  private void open(
      InetSocketAddress address,
      NodeSettings settings,
      Exposition.Part part,
      Exposition.Part besides) {
    ports.add(new MetricsPort(address, EnumSet.of(part, besides), settings, collectors));
  }
}
