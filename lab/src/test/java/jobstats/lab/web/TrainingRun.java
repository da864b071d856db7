package jobstats.lab.web;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import jobstats.lab.metrics.RemoteWrite;
import jobstats.lab.synthetic.Host;
import jobstats.lab.synthetic.SyntheticJob;

/** A job with the shape of a real one: it loads data, trains on two GPUs, and pauses to save. */
record TrainingRun(long id, long end) {
  private static final int SAMPLES = 480;
  private static final double GIB = 1 << 30;

  void load() {
    long start = end - SAMPLES * 30;
    WebLab.addRow(
        new SyntheticJob(
            WebLab.LAB.cluster(), id, start, end, List.of(Host.named("n1")), 16, 2, id));
    WebLab.set(
        id,
        Map.of(
            "job_name",
            "train-resnet",
            "account",
            "vision",
            "admin_comment",
            "",
            "timelimit",
            360));
    long[] times =
        IntStream.range(0, SAMPLES).mapToLong(i -> (start + 30L * i + 15) * 1000).toArray();
    Map<String, String> node =
        Map.of("cluster", WebLab.LAB.cluster(), "instance", "n1:9306", "jobid", Long.toString(id));
    double[] cpuSeconds = values(i -> 30 * (i < 50 ? 14 : trains(i) ? 9 : 2) * wobble(i, 0));
    Arrays.parallelPrefix(cpuSeconds, Double::sum);
    try (RemoteWrite out = WebLab.PROMETHEUS.writer()) {
      out.add("cgroup_cpus", node, times, values(_ -> 16));
      out.add("cgroup_cpu_total_seconds", node, times, cpuSeconds);
      out.add("cgroup_memory_total_bytes", node, times, values(_ -> 64 * GIB));
      out.add(
          "cgroup_memory_rss_bytes",
          node,
          times,
          values(i -> GIB * (Math.min(i, 50) * 0.7 + i * 0.01 + (i < 50 || trains(i) ? 0 : 9))));
      for (int minor : List.of(0, 1)) {
        Map<String, String> gpu = new HashMap<>(node);
        gpu.put("minor_number", Integer.toString(minor));
        IntToDoubleFunction load = i -> trains(i) ? (94 - 16 * minor) * wobble(i, minor + 1) : 0;
        out.add("nvidia_gpu_duty_cycle", gpu, times, values(load));
        out.add(
            "nvidia_gpu_power_usage_milliwatts",
            gpu,
            times,
            values(i -> 1000 * (60 + 3.2 * load.applyAsDouble(i))));
        out.add("nvidia_gpu_memory_total_bytes", gpu, times, values(_ -> 80 * GIB));
        out.add(
            "nvidia_gpu_memory_used_bytes",
            gpu,
            times,
            values(i -> GIB * (i < 50 ? 1 : 61 - 9 * minor)));
      }
    }
  }

  private static boolean trains(int sample) {
    return sample >= 50 && (sample - 50) % 110 < 102;
  }

  private static double wobble(int sample, int seed) {
    return 0.95 + 0.09 * new SplittableRandom(sample * 8L + seed).nextDouble();
  }

  private static double[] values(IntToDoubleFunction value) {
    return IntStream.range(0, SAMPLES).mapToDouble(value).toArray();
  }
}
