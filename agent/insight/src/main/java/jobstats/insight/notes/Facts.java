package jobstats.insight.notes;

import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jobstats.core.job.Allocation;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.job.JobDetails;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Summary;
import jobstats.core.summary.Symptom;
import jobstats.core.text.Figures;
import jobstats.insight.advice.Advice;
import jobstats.insight.advice.Adviser;
import jobstats.insight.advice.Aspect;
import jobstats.insight.advice.Demand;
import jobstats.insight.advice.PastRun;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Efficiency;
import jobstats.insight.assessment.Share;
import jobstats.insight.assessment.Standstill;
import jobstats.insight.assessment.SummaryLookup;
import jobstats.insight.assessment.Unused;

/** The values of one job. One that is unknown is absent. */
public final class Facts {
  private static final double MEBIBYTE = 1 << 20;
  private static final double GIBIBYTE = 1 << 30;
  private static final double HEADROOM = 1.2;

  private final Map<Value, Double> numbers = new EnumMap<>(Value.class);
  private final Map<Value, String> texts = new EnumMap<>(Value.class);

  private final Assessment job;
  private final Adviser adviser;

  public Facts(Assessment job, Adviser adviser) {
    this.job = job;
    this.adviser = adviser;
    texts.put(Value.INTERACTIVE, job.details().isInteractive() ? "yes" : "no");
    texts.put(Value.DATA, job.evidence().key());
    texts.put(Value.CONCLUSIVE, job.isConclusive(adviser.samplingPeriod()) ? "yes" : "no");
    identity(job.attempt());
    allocation(job.attempt());
    efficiency(job);
    time(job);
    standstill(job);
    job.summary()
        .ifPresent(
            measured -> {
              peakMemory(measured);
              symptoms(measured.symptoms());
              unusedNodes(measured);
              unusedGpus(measured, job.job().allocation());
            });
  }

  /** The job as a run of its script, if more is known of it than Slurm has stored. */
  Optional<PastRun> unstoredRun() {
    return job.finding() instanceof SummaryLookup.Found found && found.stored().isPresent()
        ? Optional.empty()
        : Optional.of(PastRun.of(job, adviser.samplingPeriod()));
  }

  Advice advise(List<PastRun> siblings, Set<Aspect> aspects) {
    Advice advice = adviser.advise(job, siblings, aspects);
    if (numbers.containsKey(Value.SUGGESTED_MEMORY) && aspects.contains(Aspect.MEMORY)) {
      memoryOption(Value.SUGGESTED_MEMORY, Demand.roundedUpBytes(advice.size().bytes()));
    }
    if (advice.size().seconds() > 0 && aspects.contains(Aspect.TIME)) {
      duration(Value.SUGGESTED_TIME, advice.size().seconds());
    }
    return advice;
  }

  Optional<Double> number(Value value) {
    learn(value);
    return Optional.ofNullable(numbers.get(value));
  }

  /** The value as a message shows it, with its unit. */
  Optional<String> text(Value value) {
    learn(value);
    return Optional.ofNullable(texts.get(value));
  }

  /** Only a rule that gets so far costs a question to Slurm. */
  private void learn(Value value) {
    int cpus = job.job().allocation().cpus();
    if ((value == Value.PHYSICAL_CORES || value == Value.CORE_UTILIZATION)
        && cpus > 0
        && !numbers.containsKey(Value.PHYSICAL_CORES)) {
      int cores = Math.ceilDiv(cpus, cpus == 1 ? 1 : adviser.threadsPerCore(job.attempt()));
      count(Value.PHYSICAL_CORES, cores);
      percent(
          Value.CORE_UTILIZATION,
          job.efficiency()
              .cpu()
              .flatMap(cpu -> Share.of(Math.min(cores, cpu.percent() / 100 * cpus), cores)));
    }
  }

  private void standstill(Assessment job) {
    Optional<Standstill> still = Standstill.of(job);
    long seconds = job.job().runSeconds();
    still.ifPresent(
        end -> {
          put(Value.IDLE_AFTER, end.after() / 60.0, Figures.hoursAndMinutes(end.after()));
          duration(Value.IDLE_TIME, Math.round((seconds - end.after()) / 60.0) * 60);
          percent(
              end.onlyGpus() ? Value.GPU_IDLE_SHARE : Value.IDLE_SHARE,
              Share.of((double) (seconds - end.after()), (double) seconds));
        });
  }

  private void symptoms(Map<Symptom, Double> symptoms) {
    Map.of(
            Symptom.SM,
            Value.SM_ACTIVITY,
            Symptom.THROTTLED,
            Value.GPU_THROTTLING,
            Symptom.CPU_WAIT,
            Value.CPU_PRESSURE,
            Symptom.IO_WAIT,
            Value.IO_PRESSURE)
        .forEach(
            (symptom, value) ->
                percent(value, Share.of(symptoms.getOrDefault(symptom, -1.0), 100)));
  }

  private void identity(Attempt attempt) {
    Job job = attempt.job();
    JobDetails details = attempt.details();
    texts.put(Value.JOB_ID, job.label());
    texts.put(Value.USER, details.user());
    texts.put(Value.ACCOUNT, details.account());
    texts.put(Value.JOB_NAME, details.name());
    texts.put(Value.CLUSTER, job.cluster());
    texts.put(Value.PARTITION, details.partition());
    texts.put(Value.QOS, details.qos());
    texts.put(Value.STATE, attempt.state().name());
    count(Value.RAW_ID, job.rawId());
    count(Value.START_MS, job.start() * 1000);
    count(Value.END_MS, job.end() * 1000);
  }

  private void allocation(Attempt attempt) {
    Allocation allocation = attempt.job().allocation();
    count(Value.NODES, allocation.nodes());
    count(Value.GPUS, allocation.gpus());
    if (allocation.cpus() > 0) {
      count(Value.CORES, allocation.cpus());
      amount(Value.CORES_PER_NODE, (double) allocation.cpus() / allocation.nodes());
    }
    if (allocation.cpus() > 0 && allocation.gpus() > 0) {
      amount(Value.CORES_PER_GPU, (double) allocation.cpus() / allocation.gpus());
    }
    attempt
        .memory()
        .ifPresent(
            bytes -> {
              size(Value.MEMORY_PER_NODE, bytes / allocation.nodes());
              memoryOption(
                  Value.DOUBLED_MEMORY, Demand.roundedUpBytes(2 * bytes / allocation.nodes()));
            });
  }

  private void efficiency(Assessment job) {
    Efficiency efficiency = job.efficiency();
    percent(Value.CPU_UTILIZATION, efficiency.cpu());
    percent(Value.MEMORY_USAGE, efficiency.memory());
    percent(Value.GPU_UTILIZATION, efficiency.gpu());
    percent(Value.GPU_MEMORY_USAGE, efficiency.gpuMemory());
    job.busyCores().ifPresent(cores -> amount(Value.BUSY_CORES, cores));
    job.hours().cores().wasted().ifPresent(hours -> amount(Value.WASTED_CORE_HOURS, hours));
    job.hours().gpus().wasted().ifPresent(hours -> amount(Value.WASTED_GPU_HOURS, hours));
  }

  private void time(Assessment job) {
    long seconds = job.job().runSeconds();
    long suggested = Math.max(1, (long) Math.ceil(seconds * HEADROOM / 300)) * 300;
    duration(Value.RUN_TIME, seconds);
    percent(Value.TIME_USAGE, job.time());
    duration(Value.SUGGESTED_TIME, suggested);
    job.details()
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
    percent(
        Value.PEAK_MEMORY_USAGE,
        summary.nodes().values().stream()
            .flatMap(node -> Efficiency.memoryOf(node).stream())
            .max(Comparator.comparingDouble(Share::percent)));
    summary.nodes().values().stream()
        .flatMapToDouble(node -> node.usedMemory().stream())
        .max()
        .ifPresent(
            peak -> {
              double suggested = Demand.roundedUpBytes(peak * HEADROOM);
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
      long unused =
          summary.nodes().entrySet().stream()
              .filter(node -> Unused.node(summary, node.getKey(), node.getValue()))
              .count();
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
