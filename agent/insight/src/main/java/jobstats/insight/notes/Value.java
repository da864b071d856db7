package jobstats.insight.notes;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import jobstats.core.config.Setting;
import jobstats.core.fault.Printable;
import jobstats.core.fault.Spelling;
import jobstats.core.job.JobState;
import jobstats.insight.advice.Aspect;

/** What a rule can ask of a job, and put into its message. */
enum Value {
  JOB_ID(false),
  RAW_ID(true),
  USER(false),
  ACCOUNT(false),
  JOB_NAME(false),
  CLUSTER(false),
  PARTITION(false),
  QOS(false),
  STATE(Arrays.stream(JobState.values()).map(JobState::name).toArray(String[]::new)),
  DATA("complete", "incomplete", "slurm", "none"),
  CONCLUSIVE("yes", "no"),
  INTERACTIVE("yes", "no"),
  START_MS(true),
  END_MS(true),
  RUN_TIME(true),
  TIME_LIMIT(true),
  TIME_USAGE(true),
  SPARE_TIME(true),
  NODES(true),
  CORES(true),
  CORES_PER_NODE(true),
  CORES_PER_GPU(true),
  PHYSICAL_CORES(true),
  CORE_UTILIZATION(true),
  GPUS(true),
  MEMORY_PER_NODE(true),
  CPU_UTILIZATION(true),
  BUSY_CORES(true),
  MEMORY_USAGE(true),
  PEAK_MEMORY(true),
  PEAK_MEMORY_USAGE(true),
  SPARE_MEMORY(true),
  GPU_UTILIZATION(true),
  GPU_MEMORY_USAGE(true),
  UNUSED_NODES(true),
  UNUSED_GPUS(true),
  USED_GPUS(true),
  IDLE_AFTER(true),
  IDLE_TIME(true),
  IDLE_SHARE(true),
  GPU_IDLE_SHARE(true),
  SM_ACTIVITY(true),
  GPU_THROTTLING(true),
  CPU_PRESSURE(true),
  IO_PRESSURE(true),
  WASTED_CORE_HOURS(true),
  WASTED_GPU_HOURS(true),
  SUGGESTED_MEMORY(true),
  SUGGESTED_TIME(true),
  SUGGESTED_NODES(true),
  SUGGESTED_GRES(false),
  DOUBLED_MEMORY(true),
  DOUBLED_TIME(true);

  private static final List<String> KEYS = Arrays.stream(values()).map(Value::key).toList();

  private final boolean number;
  private final String choices;

  Value(boolean number) {
    this.number = number;
    this.choices = "";
  }

  Value(String... choices) {
    this.number = false;
    this.choices = String.join(" ", choices);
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
    return number;
  }

  /** The only texts that it can be; none if it can be any. */
  List<String> choices() {
    return choices.isEmpty() ? List.of() : List.of(choices.split(" ", -1));
  }
}
