package jobstats.lab.synthetic;

import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.LongToDoubleFunction;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.NodeUsage;
import jobstats.lab.metrics.RemoteWrite;

/** What the cgroup exporter sees of one job on one node. */
final class Cgroup {
  static final long MEMORY_PER_CPU = 4L << 30;
  private static final int PAGE = 4096;

  private final SyntheticJob job;
  private final Host host;
  private final Noise noise;
  private final double limit;
  private final double shared;
  private final Signal seconds;
  private final Signal resident;

  Cgroup(SyntheticJob job, Host host) {
    this.job = job;
    this.host = host;
    noise = new Noise(job.seed()).of(host.name());
    limit = (double) (job.cpusPerNode() * MEMORY_PER_CPU);
    shared = noise.oneOf(0, 0, 0, 0, 64 << 20);
    double busyCpus = job.cpusPerNode() * Math.sqrt(noise.at(1));
    double level = noise.between(0.05, 0.6, 2) * limit;
    double spikeChance = noise.at(3) < 0.25 ? 0.02 : 0;
    seconds = signal("cgroup_cpu_total_seconds", time -> cpuSeconds(time, busyCpus));
    resident = signal("cgroup_memory_rss_bytes", time -> residentBytes(time, level, spikeChance));
  }

  NodeUsage truth(Map<String, GpuUsage> gpus) {
    return new NodeUsage(
        OptionalDouble.of(limit),
        OptionalDouble.of(resident.statistics().getMax() + shared),
        OptionalDouble.of(seconds.statistics().getMax()),
        OptionalDouble.of(job.cpusPerNode()),
        gpus);
  }

  /** From the job's start to the counter's last sample. */
  double countedSeconds() {
    return (seconds.lastTime() - job.start() * 1000) / 1000.0;
  }

  void write(RemoteWrite out, long from, long to) {
    Map<String, String> labels =
        Map.of(
            "cluster",
            job.cluster(),
            "instance",
            host.name() + ":9306",
            "job",
            "cgroup",
            "jobid",
            Long.toString(job.id()));
    for (Signal signal :
        List.of(
            seconds,
            resident,
            signal("cgroup_cpus", _ -> job.cpusPerNode()),
            signal("cgroup_memory_total_bytes", _ -> limit),
            signal("cgroup_memory_shmem_bytes", _ -> shared))) {
      signal.write(out, labels, from, to);
    }
  }

  double cpuSecondsBy(long time) {
    return seconds.value().applyAsDouble(Math.min(time, job.end() * 1000));
  }

  /** The counter lags by under a tenth of a step, so it never falls. */
  private double cpuSeconds(long time, double busyCpus) {
    double millis = Math.max(0, time - job.start() * 1000 - noise.at(time) * Signal.STEP / 10);
    return Math.rint(millis * busyCpus) / 1000;
  }

  private double residentBytes(long time, double level, double spikeChance) {
    double ramp = Math.min(1, (time / 1000.0 - job.start() + 10) / 90);
    double spike = noise.at(time + 1) < spikeChance ? noise.between(1.2, 1.55, time + 2) : 1;
    return Math.floor(level * ramp * spike * noise.between(0.97, 1.03, time + 3) / PAGE) * PAGE;
  }

  private Signal signal(String name, LongToDoubleFunction value) {
    return Signal.during(job, host.phase(), name, value);
  }
}
