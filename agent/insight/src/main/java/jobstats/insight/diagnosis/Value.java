package jobstats.insight.diagnosis;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.config.Setting;
import jobstats.core.fault.Printable;
import jobstats.core.fault.Spelling;
import jobstats.core.job.JobState;
import jobstats.insight.assessment.Evidence;

/** What a rule can ask of a job, and put into its message. {@link Facts} works each one out. */
enum Value {
  JOB_ID(Kind.TEXT),
  RAW_ID(Kind.COUNT),
  USER(Kind.TEXT),
  ACCOUNT(Kind.TEXT),
  JOB_NAME(Kind.TEXT),
  CLUSTER(Kind.TEXT),
  PARTITION(Kind.TEXT),
  QOS(Kind.TEXT),
  STATE(Kind.TEXT),
  DATA(Kind.TEXT),
  CONCLUSIVE(Kind.FLAG),
  DOUBTED(Kind.FLAG),
  INTERACTIVE(Kind.FLAG),
  TIMED_OUT(Kind.FLAG),
  EXIT_CODE(Kind.COUNT),
  SIGNAL(Kind.COUNT),
  STEPS(Kind.COUNT),
  FAILED_STEPS(Kind.COUNT),
  FAILED_STEP(Kind.TEXT),
  STEP_FAILURE(Kind.TEXT),
  STEP_STOPPED(Kind.FLAG),
  START_MS(Kind.COUNT),
  END_MS(Kind.COUNT),
  RUN_TIME(Kind.MINUTES),
  TIME_LIMIT(Kind.MINUTES),
  TIME_USAGE(Kind.PERCENT),
  SPARE_TIME(Kind.MINUTES),
  NODES(Kind.COUNT),
  CORES(Kind.COUNT),
  CORES_PER_NODE(Kind.AMOUNT),
  CORES_PER_GPU(Kind.AMOUNT),
  PHYSICAL_CORES(Kind.COUNT),
  CORE_UTILIZATION(Kind.PERCENT),
  GPUS(Kind.COUNT),
  MEMORY_PER_NODE(Kind.GIGABYTES),
  CPU_UTILIZATION(Kind.PERCENT),
  BUSY_CORES(Kind.AMOUNT),
  MEMORY_USAGE(Kind.PERCENT),
  PEAK_MEMORY(Kind.GIGABYTES),
  PEAK_MEMORY_USAGE(Kind.PERCENT),
  SPARE_MEMORY(Kind.GIGABYTES),
  RESIDENT_MEMORY_USAGE(Kind.PERCENT),
  PEAK_RESIDENT_USAGE(Kind.PERCENT),
  SWAP(Kind.GIGABYTES),
  HUGE_PAGES(Kind.GIGABYTES),
  OOM_KILLS(Kind.COUNT),
  MEMORY_PRESSURE(Kind.PERCENT),
  GPU_UTILIZATION(Kind.PERCENT),
  GPU_MEMORY_USAGE(Kind.PERCENT),
  UNUSED_NODES(Kind.COUNT),
  UNUSED_GPUS(Kind.COUNT),
  UNUSED_GPU(Kind.TEXT),
  UNUSED_GPU_SHARE(Kind.PERCENT),
  USED_GPUS(Kind.COUNT),
  FULLEST_GPU(Kind.TEXT),
  PEAK_GPU_MEMORY_USAGE(Kind.PERCENT),
  STOPPED_GPU(Kind.TEXT),
  GPU_STOPPED_AFTER(Kind.WHOLE_MINUTES),
  GPU_STOPPED_SHARE(Kind.PERCENT),
  LATER_GPU_UTILIZATION(Kind.PERCENT),
  SLOWEST_GPU(Kind.TEXT),
  SLOWEST_GPU_UTILIZATION(Kind.PERCENT),
  OTHER_GPU_UTILIZATION(Kind.PERCENT),
  GPU_FAULT_SOURCE(Kind.TEXT),
  FAULTY_GPU(Kind.TEXT),
  GPU_FAULTS(Kind.TEXT),
  PROGRAM(Kind.TEXT),
  SINGLE_THREADED(Kind.FLAG),
  RUNNING_THREADS(Kind.AMOUNT),
  THREADS_PER_CORE(Kind.AMOUNT),
  THREADS_PER_BUSY_CORE(Kind.AMOUNT),
  DATA_READ(Kind.GIGABYTES),
  DATA_WRITTEN(Kind.GIGABYTES),
  FILE_RATE(Kind.MEGABYTES_A_SECOND),
  FILE_SYSTEM(Kind.TEXT),
  METADATA_RATE(Kind.COUNT),
  METADATA_FILE_SYSTEM(Kind.TEXT),
  IDLE_AFTER(Kind.WHOLE_MINUTES),
  IDLE_TIME(Kind.MINUTES),
  IDLE_SHARE(Kind.PERCENT),
  GPU_IDLE_SHARE(Kind.PERCENT),
  SM_ACTIVITY(Kind.PERCENT),
  GPU_THROTTLING(Kind.PERCENT),
  CPU_PRESSURE(Kind.PERCENT),
  IO_PRESSURE(Kind.PERCENT),
  WASTED_CORE_HOURS(Kind.AMOUNT),
  WASTED_GPU_HOURS(Kind.AMOUNT),
  SUGGESTED_MEMORY(Kind.MEMORY_OPTION),
  SUGGESTED_TIME(Kind.MINUTES),
  SUGGESTED_NODES(Kind.COUNT),
  SUGGESTED_GRES(Kind.TEXT),
  DOUBLED_MEMORY(Kind.MEMORY_OPTION),
  DOUBLED_TIME(Kind.MINUTES);

  /** Decides how a value is tested and spelt. */
  enum Kind {
    TEXT,
    /** A text that is yes or no. */
    FLAG,
    COUNT,
    AMOUNT,
    PERCENT,
    GIGABYTES,
    MEGABYTES_A_SECOND,
    MEMORY_OPTION,
    MINUTES,
    WHOLE_MINUTES
  }

  private static final List<String> KEYS = Arrays.stream(values()).map(Value::key).toList();

  final Kind kind;

  Value(Kind kind) {
    this.kind = kind;
  }

  /** The value that {@code key} names; else an error about {@code where}. */
  static Value named(String key, Setting where) {
    int index = KEYS.indexOf(key.strip().toLowerCase(Locale.ROOT).replace('-', '_'));
    if (index < 0) {
      throw where.error(
          "names "
              + Printable.quoted(key)
              + ", which is no value of a job. "
              + Spelling.hint(key, KEYS));
    }
    return values()[index];
  }

  String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** What it is advice on, if earlier runs bear on it. */
  Optional<Aspect> aspect() {
    return this == SUGGESTED_MEMORY
        ? Optional.of(Aspect.MEMORY)
        : this == SUGGESTED_TIME ? Optional.of(Aspect.TIME) : Optional.empty();
  }

  boolean isNumber() {
    return kind != Kind.TEXT && kind != Kind.FLAG;
  }

  /** Reads a text that a rule compares this value with. */
  String operand(Setting item) {
    if (kind == Kind.FLAG) {
      // Tools that rewrite YAML turn yes into true.
      return item.flag(true) ? "yes" : "no";
    }
    return switch (this) {
      case GPU_FAULT_SOURCE ->
          item.choice(Stream.of(FaultSource.values()).map(FaultSource::key).toList());
      case STATE -> item.choice(Stream.of(JobState.values()).map(JobState::name).toList());
      case DATA -> item.choice(Stream.of(Evidence.values()).map(Evidence::key).toList());
      default -> item.text();
    };
  }
}
