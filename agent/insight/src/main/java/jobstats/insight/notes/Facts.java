package jobstats.insight.notes;

import java.time.Duration;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.job.JobDetails;
import jobstats.core.job.JobState;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Summary;
import jobstats.insight.usage.Efficiency;
import jobstats.insight.usage.Evidence;
import jobstats.insight.usage.Figures;
import jobstats.insight.usage.Share;
import jobstats.insight.usage.Unused;

/** The values of one job. One that is unknown is absent. */
public final class Facts {
  private static final double MEBIBYTE = 1 << 20;
  private static final double GIBIBYTE = 1 << 30;
  private static final double HEADROOM = 1.2;

  /** Up to one period at a job's end goes unsampled, which is then at most a tenth of it. */
  private static final int CONCLUSIVE_PERIODS = 10;

  private final Map<Value, Double> numbers = new EnumMap<>(Value.class);
  private final Map<Value, String> texts = new EnumMap<>(Value.class);

  public Facts(JobDetails details, Optional<Summary> summary, Duration samplingPeriod) {
    Evidence evidence = Evidence.of(details, summary);
    // Slurm loses the CPU time of processes that it had to kill.
    boolean trusted =
        evidence == Evidence.COMPLETE
            || (evidence == Evidence.SLURM && details.state() == JobState.COMPLETED);
    boolean longEnough =
        details.job().seconds() * 1000 >= CONCLUSIVE_PERIODS * samplingPeriod.toMillis();
    texts.put(Value.DATA, evidence.name().toLowerCase(Locale.ROOT));
    texts.put(Value.CONCLUSIVE, trusted && longEnough ? "yes" : "no");
    identity(details);
    allocation(details);
    Efficiency efficiency = Efficiency.of(details, summary);
    efficiency(efficiency);
    time(efficiency);
    summary.ifPresent(
        measured -> {
          peakMemory(measured);
          unusedNodes(measured);
          unusedGpus(measured, details.job().allocation());
        });
  }

  Optional<Double> number(Value value) {
    return Optional.ofNullable(numbers.get(value));
  }

  /** The value as a message shows it, with its unit. */
  Optional<String> text(Value value) {
    return Optional.ofNullable(texts.get(value));
  }

  private void identity(JobDetails details) {
    Job job = details.job();
    texts.put(Value.JOB_ID, job.label());
    texts.put(Value.USER, details.user());
    texts.put(Value.ACCOUNT, details.account());
    texts.put(Value.JOB_NAME, details.name());
    texts.put(Value.CLUSTER, job.cluster());
    texts.put(Value.PARTITION, details.partition());
    texts.put(Value.QOS, details.qos());
    texts.put(Value.STATE, details.state().name());
    count(Value.RAW_ID, job.rawId());
    count(Value.START_MS, job.start() * 1000);
    count(Value.END_MS, job.end() * 1000);
  }

  private void allocation(JobDetails details) {
    Allocation allocation = details.job().allocation();
    count(Value.NODES, allocation.nodes());
    count(Value.GPUS, allocation.gpus());
    if (allocation.cpus() > 0) {
      count(Value.CORES, allocation.cpus());
      amount(Value.CORES_PER_NODE, (double) allocation.cpus() / allocation.nodes());
    }
    details
        .memory()
        .ifPresent(
            bytes -> {
              size(Value.MEMORY_PER_NODE, bytes / allocation.nodes());
              memoryOption(Value.DOUBLED_MEMORY, roundedUp(2 * bytes / allocation.nodes()));
            });
  }

  private void efficiency(Efficiency efficiency) {
    percent(Value.CPU_UTILIZATION, efficiency.cpu());
    percent(Value.MEMORY_USAGE, efficiency.memory());
    percent(Value.GPU_UTILIZATION, efficiency.gpu());
    percent(Value.GPU_MEMORY_USAGE, efficiency.gpuMemory());
    long seconds = efficiency.details().job().seconds();
    efficiency
        .cpu()
        .filter(_ -> seconds > 0)
        .ifPresent(cpu -> amount(Value.BUSY_CORES, cpu.used() / seconds));
    efficiency.wastedCoreHours().ifPresent(hours -> amount(Value.WASTED_CORE_HOURS, hours));
    efficiency.wastedGpuHours().ifPresent(hours -> amount(Value.WASTED_GPU_HOURS, hours));
  }

  private void time(Efficiency efficiency) {
    long seconds = efficiency.details().job().seconds();
    long suggested = Math.max(1, (long) Math.ceil(seconds * HEADROOM / 300)) * 300;
    duration(Value.RUN_TIME, seconds);
    percent(Value.TIME_USAGE, efficiency.time());
    duration(Value.SUGGESTED_TIME, suggested);
    efficiency
        .details()
        .timeLimit()
        .ifPresent(
            limit -> {
              duration(Value.TIME_LIMIT, limit);
              duration(Value.SPARE_TIME, Math.max(0, limit - suggested));
              duration(Value.DOUBLED_TIME, 2 * limit);
            });
  }

  /** {@code --mem} is for each node, so the fullest one decides. */
  private void peakMemory(Summary summary) {
    summary.nodes().values().stream()
        .flatMapToDouble(node -> node.usedMemory().stream())
        .max()
        .ifPresent(
            peak -> {
              double suggested = roundedUp(peak * HEADROOM);
              size(Value.PEAK_MEMORY, peak);
              memoryOption(Value.SUGGESTED_MEMORY, suggested);
              number(Value.MEMORY_PER_NODE)
                  .ifPresent(
                      held -> size(Value.SPARE_MEMORY, Math.max(0, held * GIBIBYTE - suggested)));
            });
  }

  private void unusedNodes(Summary summary) {
    Collection<NodeUsage> nodes = summary.nodes().values();
    if (nodes.stream().anyMatch(node -> node.cpuSeconds().isPresent())) {
      long unused = nodes.stream().filter(node -> Unused.node(node, summary.seconds())).count();
      count(Value.UNUSED_NODES, unused);
      if (unused < nodes.size()) {
        count(Value.SUGGESTED_NODES, nodes.size() - unused);
      }
    }
  }

  private void unusedGpus(Summary summary, Allocation allocation) {
    long unused = 0;
    long used = 0;
    long mostUsed = 0;
    long mostHeld = 0;
    for (NodeUsage node : summary.nodes().values()) {
      long idle = node.gpus().values().stream().filter(Unused::gpu).count();
      unused += idle;
      used += node.gpus().size() - idle;
      mostUsed = Math.max(mostUsed, node.gpus().size() - idle);
      mostHeld = Math.max(mostHeld, node.gpus().size());
    }
    if (numbers.containsKey(Value.GPU_UTILIZATION)) {
      count(Value.UNUSED_GPUS, unused);
      count(Value.USED_GPUS, used);
    }
    if (mostUsed > 0 && mostUsed < mostHeld) {
      Set<String> types = allocation.gpuTypes().keySet();
      put(
          Value.SUGGESTED_GRES,
          (double) mostUsed,
          "gpu:" + (types.size() == 1 ? types.iterator().next() + ":" : "") + mostUsed);
    }
  }

  /** To 100 MiB, and from 1 GiB to whole ones. */
  private static double roundedUp(double bytes) {
    double step = bytes > 1000 * MEBIBYTE ? GIBIBYTE : 100 * MEBIBYTE;
    return Math.max(1, Math.ceil(bytes / step - 1e-9)) * step;
  }

  private void memoryOption(Value value, double bytes) {
    put(
        value,
        bytes / GIBIBYTE,
        bytes >= GIBIBYTE
            ? Math.round(bytes / GIBIBYTE) + "G"
            : Math.round(bytes / MEBIBYTE) + "M");
  }

  private void count(Value value, long count) {
    put(value, (double) count, Long.toString(count));
  }

  private void amount(Value value, double amount) {
    put(value, amount, Figures.brief(amount));
  }

  /** Whole, so that a rule judges the figure that the meter shows. */
  private void percent(Value value, Optional<Share> share) {
    share.ifPresent(
        known ->
            put(value, (double) Math.round(known.percent()), Figures.percent(known.percent())));
  }

  private void size(Value value, double bytes) {
    put(value, bytes / GIBIBYTE, Figures.size(bytes));
  }

  private void duration(Value value, long seconds) {
    put(value, seconds / 60.0, Figures.duration(seconds));
  }

  private void put(Value value, double number, String text) {
    numbers.put(value, number);
    texts.put(value, text);
  }
}
