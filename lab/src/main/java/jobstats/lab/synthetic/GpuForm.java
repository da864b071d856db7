package jobstats.lab.synthetic;

/** How the NVIDIA exporter names a GPU's job. */
public enum GpuForm {
  /** By the label {@code jobid}. */
  LABEL,
  /** By the value of {@code nvidia_gpu_jobId}. */
  LEGACY
}
