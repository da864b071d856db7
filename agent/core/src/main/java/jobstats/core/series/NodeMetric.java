package jobstats.core.series;

import java.time.Duration;

/** A job's running totals and peaks, which jobstats-node samples each second. */
public enum NodeMetric {
  LAST_SEEN("last_seen_seconds", false),
  ENDED("ended", false),
  WATCHED("watched_seconds", true),
  CPU_SECONDS("cpu_seconds", false),
  SLURM_CPU_SECONDS("slurm_cpu_seconds", false),
  CPUS("cpus", false),
  MEMORY_PEAK("memory_peak_bytes", false),
  MEMORY_LIMIT("memory_limit_bytes", false),
  OOM_KILLS("oom_kills", false),
  CPU_WAIT("cpu_wait_seconds", false),
  MEMORY_WAIT("memory_wait_seconds", false),
  IO_WAIT("io_wait_seconds", false),
  GPU_BUSY("gpu_busy_seconds", true),
  GPU_SM("gpu_sm_seconds", true),
  GPU_TENSOR("gpu_tensor_seconds", true),
  GPU_THROTTLED("gpu_throttled_seconds", true);

  public static final String JOB_LABEL = "jobid";

  /** When the exporter first saw the job, in milliseconds. It tells attempts and restarts apart. */
  public static final String SINCE_LABEL = "since";

  public static final String GPU_LABEL = "gpu";

  /** The exporter's clock at each scrape. */
  public static final String NODE_TIME = "jobstats_node_time_seconds";

  /**
   * The load, from 0 to 1, of a GPU on which a job has a process though it is not counted as the
   * job's. It has {@link #JOB_LABEL} and {@link #GPU_LABEL}.
   */
  public static final String OTHER_GPU_LOAD = "jobstats_job_other_gpu_load";

  /** 1 for each thing that the exporter cannot serve now. It has the next two labels. */
  public static final String NODE_PROBLEM = "jobstats_node_problem";

  /** A fixed word, such as {@code no_driver}. */
  public static final String REASON_LABEL = "reason";

  /** A sentence that names the cause and the next step. It never names a job. */
  public static final String DETAIL_LABEL = "detail";

  /** An ended job's values are served for at most this long. */
  public static final Duration LINGER = Duration.ofMinutes(10);

  private final String metric;
  private final boolean restarts;

  NodeMetric(String name, boolean restarts) {
    this.metric = "jobstats_job_" + name;
    this.restarts = restarts;
  }

  public String metric() {
    return metric;
  }

  /** Whether it counts from 0 again when the exporter restarts, unlike the kernel's counts. */
  public boolean restarts() {
    return restarts;
  }
}
