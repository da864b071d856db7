package jobstats.core.series;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The exporters that need no description from the site. */
public final class KnownExporters {
  /** Where those that watch nodes listen, unless they are told otherwise. */
  public static final Set<String> NODE_PORTS = Set.of("9306", "9010", "9798");

  private static final double MEBIBYTE = 1 << 20;
  private static final List<String> NO_PREFIX = List.of("");

  private static final Exporter CGROUP =
      ofNodes(
          "cgroup",
          new Ownership.Label("jobid"),
          Map.of("step", "", "task", ""),
          ofCgroup(new Metric("cgroup_memory_shmem_bytes", 1, Metric.Role.OPTIONAL)));

  /** On cgroup v2 its rss includes the page cache. */
  private static final Exporter TREYDOCK =
      ofNodes(
          "treydock",
          new Ownership.CgroupPath("cgroup"),
          Map.of(),
          ofCgroup(new Metric("cgroup_memory_cache_bytes", 1, Metric.Role.DEDUCTED_ON_V2)));

  private static final Exporter NVIDIA =
      ofGpus(
          "nvidia",
          "jobid",
          NO_PREFIX,
          new GpuLabels("minor_number", "GPU_I_ID", "", "name", "uuid"),
          Map.of(
              // Despite its name, the second runs from 0 to 1.
              Quantity.GPU_LOAD,
              List.of(
                  new Metric("nvidia_gpu_duty_cycle", 1, Metric.Role.OF_CARD),
                  Metric.scaled("nvidia_gpu_graphics_util_percent", 100)),
              Quantity.GPU_SM_ACTIVITY,
              List.of(Metric.scaled("nvidia_gpu_sm_util_percent", 100)),
              Quantity.GPU_TENSOR_ACTIVITY,
              List.of(Metric.scaled("nvidia_gpu_any_tensor_util_percent", 100)),
              Quantity.GPU_MEMORY_USED,
              List.of(Metric.of("nvidia_gpu_memory_used_bytes")),
              Quantity.GPU_MEMORY_TOTAL,
              List.of(Metric.of("nvidia_gpu_memory_total_bytes")),
              Quantity.GPU_POWER,
              List.of(Metric.scaled("nvidia_gpu_power_usage_milliwatts", 0.001))));

  private static final Exporter DCGM =
      ofGpus(
          "dcgm",
          "hpc_job",
          NO_PREFIX,
          new GpuLabels("gpu", "GPU_I_ID", "", "modelName", "UUID"),
          Map.of(
              Quantity.GPU_LOAD,
              List.of(
                  new Metric("DCGM_FI_DEV_GPU_UTIL", 1, Metric.Role.OF_CARD),
                  Metric.scaled("DCGM_FI_PROF_GR_ENGINE_ACTIVE", 100)),
              Quantity.GPU_MEMORY_USED,
              List.of(Metric.scaled("DCGM_FI_DEV_FB_USED", MEBIBYTE)),
              Quantity.GPU_MEMORY_TOTAL,
              List.of(
                  Metric.scaled("DCGM_FI_DEV_FB_USED", MEBIBYTE),
                  Metric.scaled("DCGM_FI_DEV_FB_FREE", MEBIBYTE),
                  new Metric("DCGM_FI_DEV_FB_RESERVED", MEBIBYTE, Metric.Role.OPTIONAL)),
              Quantity.GPU_SM_ACTIVITY,
              List.of(Metric.scaled("DCGM_FI_PROF_SM_ACTIVE", 100)),
              Quantity.GPU_TENSOR_ACTIVITY,
              List.of(Metric.scaled("DCGM_FI_PROF_PIPE_TENSOR_ACTIVE", 100)),
              Quantity.GPU_VIDEO_LOAD,
              List.of(Metric.of("DCGM_FI_DEV_ENC_UTIL"), Metric.of("DCGM_FI_DEV_DEC_UTIL")),
              Quantity.GPU_POWER,
              List.of(Metric.of("DCGM_FI_DEV_POWER_USAGE"))));

  private static final Exporter AMD =
      ofGpus(
          "amd",
          "job_id",
          List.of("amd_", ""),
          new GpuLabels("gpu_id", "", "gpu_partition_id", "card_model", "serial_number"),
          Map.of(
              Quantity.GPU_LOAD,
              List.of(new Metric("gpu_gfx_activity", 1, Metric.Role.OF_CARD)),
              // AMD's "MB" is 2^20 bytes: a 64 GiB card reports 65520.
              Quantity.GPU_MEMORY_USED,
              List.of(Metric.scaled("gpu_used_vram", MEBIBYTE)),
              Quantity.GPU_MEMORY_TOTAL,
              List.of(Metric.scaled("gpu_total_vram", MEBIBYTE)),
              Quantity.GPU_VIDEO_LOAD,
              List.of(Metric.of("gpu_vcn_activity"), Metric.of("gpu_jpeg_activity")),
              Quantity.GPU_POWER,
              List.of(Metric.of("gpu_power_usage"), Metric.of("gpu_package_power"))));

  private static final Ownership.Label CEEMS_JOB = new Ownership.Label("uuid");

  private static final Exporter CEEMS =
      ofNodes(
          "ceems",
          CEEMS_JOB,
          Map.of(),
          Map.of(
              Quantity.CPUS, List.of(Metric.of("ceems_compute_unit_cpus")),
              Quantity.CPU_SECONDS,
                  List.of(
                      Metric.of("ceems_compute_unit_cpu_user_seconds_total"),
                      Metric.of("ceems_compute_unit_cpu_system_seconds_total")),
              Quantity.MEMORY_LIMIT, List.of(Metric.of("ceems_compute_unit_memory_total_bytes")),
              Quantity.MEMORY_USED, List.of(Metric.of("ceems_compute_unit_memory_rss_bytes"))));

  private static final Exporter SLURM_JOB_EXPORTER =
      new Exporter(
          "slurm-job-exporter",
          new Ownership.Label("slurmjobid"),
          Map.of(),
          NO_PREFIX,
          Optional.empty(),
          List.of("core"),
          new GpuLabels("gpu", "", "", "gpu_type", ""),
          Map.of(
              Quantity.CPUS,
                  List.of(new Metric("slurm_job_core_usage_total", 1, Metric.Role.COUNTED)),
              Quantity.CPU_SECONDS, List.of(Metric.scaled("slurm_job_core_usage_total", 1e-9)),
              Quantity.MEMORY_LIMIT, List.of(Metric.of("slurm_job_memory_limit")),
              Quantity.MEMORY_USED, List.of(Metric.of("slurm_job_memory_rss")),
              Quantity.GPU_LOAD, List.of(Metric.of("slurm_job_utilization_gpu")),
              Quantity.GPU_MEMORY_USED, List.of(Metric.of("slurm_job_memory_usage_gpu")),
              Quantity.GPU_MEMORY_TOTAL, List.of(Metric.of("slurm_job_memory_total_gpu")),
              Quantity.GPU_POWER, List.of(Metric.scaled("slurm_job_power_gpu", 0.001))));

  public static final List<Exporter> ALL =
      List.of(
          CGROUP,
          NVIDIA,
          NVIDIA.tiedBy("nvidia-legacy", new Ownership.Value("nvidia_gpu_jobId")),
          DCGM,
          AMD,
          CEEMS,
          TREYDOCK,
          SLURM_JOB_EXPORTER);

  private KnownExporters() {}

  /**
   * {@code exporters}, and if CEEMS is among them, those of GPUs once more, tied to jobs by its
   * flags. Where none watches GPUs, they are the two that CEEMS is made to work with.
   */
  public static List<Exporter> withFlagged(List<Exporter> exporters) {
    if (exporters.stream().noneMatch(exporter -> exporter.name().equals(CEEMS.name()))) {
      return exporters;
    }
    List<Exporter> ofGpus =
        exporters.stream()
            .filter(
                exporter ->
                    !exporter.watchesNodes() && exporter.ownership() instanceof Ownership.Label)
            .toList();
    Ownership flag = new Ownership.Flag("ceems_compute_unit_gpu_index_flag", CEEMS_JOB);
    return Stream.concat(
            exporters.stream(),
            (ofGpus.isEmpty() ? List.of(DCGM, AMD) : ofGpus)
                .stream()
                    .map(exporter -> exporter.tiedBy(exporter.name() + " through ceems", flag)))
        .toList();
  }

  private static Map<Quantity, List<Metric>> ofCgroup(Metric besideRss) {
    return Map.of(
        Quantity.CPUS, List.of(Metric.of("cgroup_cpus")),
        Quantity.CPU_SECONDS, List.of(Metric.of("cgroup_cpu_total_seconds")),
        Quantity.MEMORY_LIMIT, List.of(Metric.of("cgroup_memory_total_bytes")),
        Quantity.MEMORY_USED, List.of(Metric.of("cgroup_memory_rss_bytes"), besideRss));
  }

  private static Exporter ofNodes(
      String name,
      Ownership ownership,
      Map<String, String> match,
      Map<Quantity, List<Metric>> metrics) {
    return new Exporter(
        name, ownership, match, NO_PREFIX, Optional.empty(), List.of(), GpuLabels.NONE, metrics);
  }

  private static Exporter ofGpus(
      String name,
      String jobLabel,
      List<String> prefixes,
      GpuLabels labels,
      Map<Quantity, List<Metric>> metrics) {
    return new Exporter(
        name,
        new Ownership.Label(jobLabel),
        Map.of(),
        prefixes,
        Optional.empty(),
        List.of(),
        labels,
        metrics);
  }
}
