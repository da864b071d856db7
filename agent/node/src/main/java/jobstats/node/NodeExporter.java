package jobstats.node;

import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import jobstats.core.fault.Log;
import jobstats.core.process.HeapTrimmer;
import jobstats.core.slurm.Slurm;
import jobstats.node.cgroup.CgroupCollector;
import jobstats.node.cgroup.LiveJob;
import jobstats.node.cgroup.ProcessSampler;
import jobstats.node.collect.Collector;
import jobstats.node.collect.CollectorThreads;
import jobstats.node.collect.DescriptorCollector;
import jobstats.node.collect.Exposition;
import jobstats.node.gpu.AmdDriver;
import jobstats.node.gpu.AmdGpu;
import jobstats.node.gpu.DeviceNames;
import jobstats.node.gpu.GpuCollector;
import jobstats.node.gpu.GpuDriver;
import jobstats.node.gpu.GpuOwners;
import jobstats.node.gpu.ProcessCheck;
import jobstats.node.gpu.PrologFiles;
import jobstats.node.gpu.nvidia.NvidiaDriver;
import jobstats.node.port.AllowedHosts;
import jobstats.node.port.MetricsPort;
import jobstats.node.port.ServiceAccounts;
import jobstats.node.rapl.RaplCollector;
import jobstats.node.slurm.DeviceListCache;
import jobstats.node.slurm.GpuAllocationCache;
import jobstats.node.slurm.SlurmNode;
import jobstats.node.traffic.NodeTraffic;

/** The collectors, and the two ports that serve them. */
public final class NodeExporter implements AutoCloseable {
  private static final long MOST_GARBAGE = 3 << 20;

  private final CollectorThreads collectors;
  private final SlurmNode node;
  private final List<MetricsPort> ports = new ArrayList<>();
  private volatile List<LiveJob> jobs = List.of();

  public NodeExporter(NodeSettings settings, Slurm slurm, InstantSource clock, Log log) {
    collectors = new CollectorThreads(clock, log);
    node = new SlurmNode(slurm, settings.identity(), () -> jobs, log.withoutRepeats(clock));
    AllowedHosts hosts =
        new AllowedHosts(
            settings.allowed(),
            new ServiceAccounts(settings.allowedUsers()),
            settings.passwordFile().isPresent(),
            node::allSettings);
    collectors.start("slurm", _ -> node);
    collectors.start("hosts", _ -> hosts);
    ProcessSampler processes = new ProcessSampler(settings.proc());
    collectors.startSampler("processes", processes::sample);
    NodeTraffic traffic =
        new NodeTraffic(
            settings.proc(),
            settings.sys(),
            settings.gpfsDirectory(),
            work -> collectors.startSampler("traffic", work));
    collectors.start(
        "cgroup",
        thread ->
            new CgroupCollector(
                settings.cgroupRoot(),
                thread,
                live -> jobs = live,
                node::makesNoCgroups,
                processes,
                traffic,
                clock,
                log));
    collectors.start("files", _ -> new DescriptorCollector());
    collectors.start("rapl", _ -> new RaplCollector(settings.sys()));
    if (settings.gpuListen().isPresent()) {
      startGpus(settings, log.withoutRepeats(clock));
    }
    MetricsPort.Protection protection =
        new MetricsPort.Protection(settings.tls(), settings.passwordFile(), hosts);
    // Our own series are on one port, so that a job's are all of one scrape.
    Set<Exposition.Part> ofJobs = EnumSet.complementOf(EnumSet.of(Exposition.Part.GPU));
    Set<Exposition.Part> ofGpus =
        settings.listen().isPresent()
            ? EnumSet.of(Exposition.Part.GPU)
            : EnumSet.complementOf(EnumSet.of(Exposition.Part.CGROUP));
    settings
        .listen()
        .ifPresent(address -> ports.add(new MetricsPort(address, ofJobs, protection, collectors)));
    settings
        .gpuListen()
        .ifPresent(address -> ports.add(new MetricsPort(address, ofGpus, protection, collectors)));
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
    node.close();
  }

  private void startGpus(NodeSettings settings, Log log) {
    DeviceListCache devices = new DeviceListCache(node, settings.gpuOrder(), log);
    GpuAllocationCache allocations = new GpuAllocationCache(node, log);
    Function<GpuDriver, Collector> collector =
        driver ->
            new GpuCollector(
                driver,
                () -> jobs,
                new GpuOwners(
                    devices,
                    allocations,
                    new PrologFiles(settings.prologDirectory()),
                    new DeviceNames(settings.proc())),
                new ProcessCheck(settings.proc()));
    GpuDriver nvidia =
        new NvidiaDriver(node, settings.releaseFile(), () -> !AmdGpu.all(settings.sys()).isEmpty());
    collectors.start("nvidia", _ -> collector.apply(nvidia));
    collectors.start("amd", _ -> collector.apply(new AmdDriver(settings.sys())));
  }
}
