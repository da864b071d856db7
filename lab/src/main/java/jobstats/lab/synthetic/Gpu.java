package jobstats.lab.synthetic;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.LongToDoubleFunction;
import jobstats.core.summary.GpuUsage;
import jobstats.lab.metrics.RemoteWrite;

/** What the NVIDIA exporter sees of one GPU while a job holds it. */
final class Gpu {
  private static final double MEMORY = 80L << 30;
  private static final int MEBIBYTE = 1 << 20;
  private static final int WARM_UP_SECONDS = 20;

  private final SyntheticJob job;
  private final Host host;
  private final String minor;
  private final Signal load;
  private final Signal used;

  Gpu(SyntheticJob job, Host host, String minor) {
    this.job = job;
    this.host = host;
    this.minor = minor;
    Noise noise = new Noise(job.seed()).of(host.name()).of(minor);
    int level = noise.oneOf(0, 0, 30, 60, 85, 95);
    double memory = noise.between(0.05, 0.9, 1) * MEMORY;
    long warm = (job.start() + WARM_UP_SECONDS) * 1000;
    load =
        signal(
            "nvidia_gpu_duty_cycle",
            time ->
                level == 0 || time <= warm
                    ? 0
                    : Math.min(100, Math.rint(level + noise.between(-20, 20, time))));
    used =
        signal(
            "nvidia_gpu_memory_used_bytes",
            time -> Math.floor(memory * noise.between(0.95, 1.05, time + 1) / MEBIBYTE) * MEBIBYTE);
  }

  String minor() {
    return minor;
  }

  GpuUsage truth() {
    return new GpuUsage(
        OptionalDouble.of(MEMORY),
        OptionalDouble.of(used.statistics().getMax()),
        OptionalDouble.of(load.statistics().getAverage()));
  }

  double meanWatts() {
    return milliwatts().statistics().getAverage() / 1000;
  }

  void write(RemoteWrite out, GpuForm form, boolean power, long from, long to) {
    Map<String, String> labels =
        new HashMap<>(
            Map.of(
                "cluster",
                job.cluster(),
                "instance",
                host.name() + ":9445",
                "job",
                "gpu",
                "minor_number",
                minor,
                "name",
                "NVIDIA A100",
                "uuid",
                "GPU-" + host.name() + "-" + minor));
    switch (form) {
      case LABEL -> labels.put("jobid", Long.toString(job.id()));
      case LEGACY ->
          signal("nvidia_gpu_jobId", _ -> (double) job.id()).write(out, labels, from, to);
    }
    if (power) {
      milliwatts().write(out, labels, from, to);
    }
    for (Signal signal :
        List.of(load, used, signal("nvidia_gpu_memory_total_bytes", _ -> MEMORY))) {
      signal.write(out, labels, from, to);
    }
  }

  private Signal milliwatts() {
    return signal(
        "nvidia_gpu_power_usage_milliwatts",
        time -> 60_000 + 3000 * load.value().applyAsDouble(time));
  }

  private Signal signal(String name, LongToDoubleFunction value) {
    return Signal.during(job, host.gpuPhase(), name, value);
  }
}
