package jobstats.core.series;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The exporters that need no description from the site. */
public final class KnownExporters {
  private static final double MEBIBYTE = 1 << 20;
  private static final List<String> NO_PREFIX = List.of("");

  private static final Map<Quantity, List<Metric>> NVIDIA =
      Map.of(
          // Despite its name, the second runs from 0 to 1.
          Quantity.GPU_LOAD,
              List.of(
                  Metric.of("nvidia_gpu_duty_cycle"),
                  Metric.scaled("nvidia_gpu_graphics_util_percent", 100)),
          Quantity.GPU_MEMORY_USED, List.of(Metric.of("nvidia_gpu_memory_used_bytes")),
          Quantity.GPU_MEMORY_TOTAL, List.of(Metric.of("nvidia_gpu_memory_total_bytes")),
          Quantity.GPU_POWER, List.of(Metric.scaled("nvidia_gpu_power_usage_milliwatts", 0.001)));
  private static final Exporter.GpuLabels NVIDIA_LABELS =
      new Exporter.GpuLabels("minor_number", "GPU_I_ID", "name");

  public static final List<Exporter> ALL =
      List.of(
          ofNodes(
              "cgroup",
              "jobid",
              Map.of("step", "", "task", ""),
              Map.of(
                  Quantity.CPUS, List.of(Metric.of("cgroup_cpus")),
                  Quantity.CPU_SECONDS, List.of(Metric.of("cgroup_cpu_total_seconds")),
                  Quantity.MEMORY_LIMIT, List.of(Metric.of("cgroup_memory_total_bytes")),
                  Quantity.MEMORY_USED,
                      List.of(
                          Metric.of("cgroup_memory_rss_bytes"),
                          new Metric("cgroup_memory_shmem_bytes", 1, true)))),
          ofGpus("nvidia", "jobid", NO_PREFIX, NVIDIA_LABELS, NVIDIA),
          new Exporter(
              "nvidia-legacy",
              "",
              Optional.of("nvidia_gpu_jobId"),
              Map.of(),
              NO_PREFIX,
              Optional.empty(),
              NVIDIA_LABELS,
              NVIDIA),
          ofGpus(
              "dcgm",
              "hpc_job",
              NO_PREFIX,
              new Exporter.GpuLabels("gpu", "GPU_I_ID", "modelName"),
              Map.of(
                  Quantity.GPU_LOAD,
                      List.of(
                          Metric.of("DCGM_FI_DEV_GPU_UTIL"),
                          Metric.scaled("DCGM_FI_PROF_GR_ENGINE_ACTIVE", 100)),
                  Quantity.GPU_MEMORY_USED, List.of(Metric.scaled("DCGM_FI_DEV_FB_USED", MEBIBYTE)),
                  Quantity.GPU_MEMORY_TOTAL,
                      List.of(
                          Metric.scaled("DCGM_FI_DEV_FB_USED", MEBIBYTE),
                          Metric.scaled("DCGM_FI_DEV_FB_FREE", MEBIBYTE),
                          new Metric("DCGM_FI_DEV_FB_RESERVED", MEBIBYTE, true)),
                  Quantity.GPU_POWER, List.of(Metric.of("DCGM_FI_DEV_POWER_USAGE")))),
          ofGpus(
              "amd",
              "job_id",
              List.of("amd_", ""),
              new Exporter.GpuLabels("gpu_id", "", "card_model"),
              Map.of(
                  Quantity.GPU_LOAD, List.of(Metric.of("gpu_gfx_activity")),
                  // AMD's "MB" is 2^20 bytes: a 64 GiB card reports 65520.
                  Quantity.GPU_MEMORY_USED, List.of(Metric.scaled("gpu_used_vram", MEBIBYTE)),
                  Quantity.GPU_MEMORY_TOTAL, List.of(Metric.scaled("gpu_total_vram", MEBIBYTE)),
                  Quantity.GPU_POWER, List.of(Metric.of("gpu_power_usage")))),
          ofNodes(
              "ceems",
              "uuid",
              Map.of(),
              Map.of(
                  Quantity.CPUS, List.of(Metric.of("ceems_compute_unit_cpus")),
                  Quantity.CPU_SECONDS,
                      List.of(
                          Metric.of("ceems_compute_unit_cpu_user_seconds_total"),
                          Metric.of("ceems_compute_unit_cpu_system_seconds_total")),
                  Quantity.MEMORY_LIMIT,
                      List.of(Metric.of("ceems_compute_unit_memory_total_bytes")),
                  Quantity.MEMORY_USED,
                      List.of(Metric.of("ceems_compute_unit_memory_rss_bytes")))));

  private KnownExporters() {}

  private static Exporter ofNodes(
      String name,
      String jobLabel,
      Map<String, String> match,
      Map<Quantity, List<Metric>> metrics) {
    return new Exporter(
        name,
        jobLabel,
        Optional.empty(),
        match,
        NO_PREFIX,
        Optional.empty(),
        Exporter.GpuLabels.NONE,
        metrics);
  }

  private static Exporter ofGpus(
      String name,
      String jobLabel,
      List<String> prefixes,
      Exporter.GpuLabels labels,
      Map<Quantity, List<Metric>> metrics) {
    return new Exporter(
        name, jobLabel, Optional.empty(), Map.of(), prefixes, Optional.empty(), labels, metrics);
  }
}
