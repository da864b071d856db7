package jobstats.core.series;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** A job's running totals and peaks, which jobstats-node samples each second. */
public enum NodeMetric {
  LAST_SEEN("last_seen_seconds", false),
  ENDED("ended", false),
  /**
   * Without {@code PrologFlags=Contain}, a job can have no cgroup between two steps. This is the
   * last time at which none had come since {@link #LAST_SEEN}.
   */
  ABSENT_UNTIL("absent_until_seconds", false),
  /** The part of each of {@link #KERNEL_COUNTS} that is from the cgroups before the job's last. */
  CARRIED("carried", false),
  WATCHED("watched_seconds", true),
  CPU_SECONDS("cpu_seconds", false),
  SLURM_CPU_SECONDS("slurm_cpu_seconds", false),
  CPUS("cpus", false),
  MEMORY_PEAK("memory_peak_bytes", false),
  MEMORY_LIMIT("memory_limit_bytes", false),
  /** Of all that it needs resident. Served only if that is well above {@link #MEMORY_PEAK}. */
  RESIDENT_PEAK("resident_peak_bytes", false),
  HUGE_PAGES_PEAK("huge_pages_peak_bytes", false),
  SWAP_PEAK("swap_peak_bytes", false),
  OOM_KILLS("oom_kills", false),
  CPU_WAIT("cpu_wait_seconds", false),
  MEMORY_WAIT("memory_wait_seconds", false),
  IO_WAIT("io_wait_seconds", false),
  /** For each of the few busiest, which {@link #PROGRAM_LABEL} names. */
  PROGRAM_CPU("program_cpu_seconds", true),
  RUNNING_THREADS("running_thread_seconds", true),
  /** The time in which it was the node's only job. The next three count only then. */
  ALONE("alone_seconds", true),
  READ("read_bytes", true),
  WRITTEN("written_bytes", true),
  METADATA_OPERATIONS("metadata_operations", true),
  /** For each code, which {@link #XID_LABEL} gives. */
  GPU_XIDS("gpu_xid_events", true),
  GPU_ECC_ERRORS("gpu_ecc_errors", true),
  GPU_REMAPPED_ROWS("gpu_remapped_rows", true),
  GPU_BUSY("gpu_busy_seconds", true),
  GPU_SM("gpu_sm_seconds", true),
  GPU_TENSOR("gpu_tensor_seconds", true),
  GPU_THROTTLED("gpu_throttled_seconds", true);

  /** The kernel keeps these for a cgroup, so they start again with it, not with the exporter. */
  public static final Set<NodeMetric> KERNEL_COUNTS =
      Set.of(CPU_SECONDS, SLURM_CPU_SECONDS, OOM_KILLS, CPU_WAIT, MEMORY_WAIT, IO_WAIT);

  public static final String JOB_LABEL = "jobid";

  /** When the exporter first saw the job, in milliseconds. It tells attempts and restarts apart. */
  public static final String SINCE_LABEL = "since";

  public static final String GPU_LABEL = "gpu";
  public static final String PROGRAM_LABEL = "program";

  /** In place of a program's name, for processes that came and went between two looks. */
  public static final String SHORT_LIVED = "(short-lived)";

  public static final String XID_LABEL = "xid";

  /** Such as {@code nfs} or {@code infiniband}, on a job's traffic and on its node's. */
  public static final String CHANNEL_LABEL = "channel";

  /** Counters of the whole node, by {@link #CHANNEL_LABEL}. */
  public static final String NODE_READ = "jobstats_node_read_bytes_total";

  public static final String NODE_WRITTEN = "jobstats_node_written_bytes_total";
  public static final String NODE_METADATA_OPERATIONS = "jobstats_node_metadata_operations_total";

  /** How many jobs the node has now. */
  public static final String NODE_JOBS = "jobstats_node_jobs";

  /** The exporter's clock at each scrape. */
  public static final String NODE_TIME = "jobstats_node_time_seconds";

  /**
   * The load, from 0 to 1, of a GPU on which a job has a process though it is not counted as the
   * job's. It has {@link #JOB_LABEL} and {@link #GPU_LABEL}.
   */
  public static final String OTHER_GPU_LOAD = "jobstats_job_other_gpu_load";

  /**
   * 1 for each running job whose {@link #JOB_LABEL} is a SLUID, with its {@link #NUMBER_LABEL}. The
   * name is outside {@code jobstats_job_}, all of which is fetched for a summary.
   */
  public static final String SLUID_INFO = "jobstats_sluid_info";

  public static final String NUMBER_LABEL = "number";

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

  /** The label that tells its series for one job and place apart, if it has several. */
  public Optional<String> partLabel() {
    return switch (this) {
      case PROGRAM_CPU -> Optional.of(PROGRAM_LABEL);
      case READ, WRITTEN, METADATA_OPERATIONS -> Optional.of(CHANNEL_LABEL);
      case GPU_XIDS -> Optional.of(XID_LABEL);
      case CARRIED -> Optional.of("metric");
      default -> Optional.empty();
    };
  }

  /** Whether it counts from 0 again when the exporter restarts, unlike the kernel's counts. */
  public boolean restarts() {
    return restarts;
  }
}
