package jobstats.insight.totals;

import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import jobstats.energy.job.Basis;
import jobstats.energy.job.EnergyBill;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Consumption;
import jobstats.insight.assessment.Evidence;
import jobstats.insight.assessment.ResourceHours;

/**
 * The figures that add up over jobs. Those of {@link #OF_PERIODS} also add up over time, and each
 * is a column of the usage index under its {@link #key}.
 */
public enum Summand {
  /** A job counts in the period in which it starts. */
  JOBS,
  CORE_HOURS,
  SEEN_CORE_HOURS,
  USED_CORE_HOURS,
  WASTED_CORE_HOURS,
  GPU_HOURS,
  SEEN_GPU_HOURS,
  USED_GPU_HOURS,
  WASTED_GPU_HOURS,
  CARD_HOURS,
  ENERGY_KWH,
  /** The energy of the jobs for which it is not all measured. */
  ESTIMATED_KWH,
  /** The core-hours of the jobs whose energy is unknown, or lacks a part. */
  UNMETERED_CORE_HOURS,
  EMISSIONS_G,
  /** The energy of the jobs whose carbon is known. */
  EMISSIONS_KWH,
  /** A GB is Slurm's: 1,024 of its MB. */
  MEMORY_GB_HOURS,
  SEEN_MEMORY_GB_HOURS,
  /** What was held above the job's peak. */
  WASTED_MEMORY_GB_HOURS,
  /** The core-hours of the jobs for which Slurm says how much memory they held. */
  SIZED_CORE_HOURS,
  /** The core-hours of runaway jobs, each up to its time limit. */
  RUNAWAY_CORE_HOURS,
  /** The GPU-hours whose energy is unknown. */
  UNMETERED_GPU_HOURS,
  /** The GPU-hours whose energy is from a type that does not tell PCIe from SXM. */
  GUESSED_GPU_HOURS,
  /** The hours of the jobs whose energy is from RAPL, times their nodes. */
  RAPL_NODE_HOURS,
  /** The core-hours of the same jobs. */
  RAPL_CORE_HOURS,
  /** Those of the seen core-hours that rest on Slurm's own counts, for lack of a summary. */
  SLURM_COUNTED_CORE_HOURS,
  SLURM_COUNTED_GPU_HOURS,

  // Only totals of whole jobs have the summands from here on.

  /** The jobs whose CPU use is known, at least in part. */
  MEASURED_JOBS,
  INCOMPLETE_JOBS,
  ENERGY_JOBS,
  /** The jobs none of whose energy is measured. */
  ESTIMATED_JOBS,
  EMISSIONS_JOBS,
  RUN_SECONDS,
  SEEN_MEMORY_BYTE_HOURS,
  USED_MEMORY_BYTE_HOURS,
  SEEN_GPU_MEMORY_BYTE_HOURS,
  USED_GPU_MEMORY_BYTE_HOURS,
  /** A job with a shard sees the load of a GPU, but holds no GPU-hours. */
  SEEN_SHARED_GPU_HOURS,
  USED_SHARED_GPU_HOURS;

  public static final List<Summand> ALL = List.of(values());
  public static final List<Summand> OF_PERIODS = ALL.subList(0, MEASURED_JOBS.index());

  private static final double GB = 1 << 30;

  /** What one job adds. Its bill's {@code kwh} and {@code basis} are worked out once for all. */
  double of(Assessment job, OptionalDouble kwh, Basis basis) {
    Consumption hours = job.hours();
    ResourceHours gpus = hours.gpus();
    EnergyBill bill = job.bill();
    return switch (this) {
      case JOBS -> 1;
      case CORE_HOURS -> hours.cores().held();
      case SEEN_CORE_HOURS -> hours.cores().seen();
      case USED_CORE_HOURS -> hours.cores().used();
      case WASTED_CORE_HOURS -> hours.cores().idle().orElse(0);
      case GPU_HOURS -> gpus.held();
      case SEEN_GPU_HOURS -> gpus.held() > 0 ? gpus.seen() : 0;
      case USED_GPU_HOURS -> gpus.held() > 0 ? gpus.used() : 0;
      case WASTED_GPU_HOURS -> gpus.idle().orElse(0);
      case CARD_HOURS -> hours.cardHours();
      case ENERGY_KWH -> kwh.orElse(0);
      case ESTIMATED_KWH -> basis == Basis.MEASURED ? 0 : kwh.orElse(0);
      case UNMETERED_CORE_HOURS ->
          kwh.isEmpty() || !bill.missing().isEmpty() ? hours.cores().held() : 0;
      case EMISSIONS_G -> bill.grams().orElse(0);
      case EMISSIONS_KWH -> bill.grams().isPresent() ? kwh.orElse(0) : 0;
      case MEMORY_GB_HOURS -> hours.memory().held() / GB;
      case SEEN_MEMORY_GB_HOURS -> Math.min(hours.memory().held(), hours.memory().seen()) / GB;
      case WASTED_MEMORY_GB_HOURS -> hours.memory().idle().orElse(0) / GB;
      case SIZED_CORE_HOURS -> hours.memory().held() > 0 ? hours.cores().held() : 0;
      case RUNAWAY_CORE_HOURS -> job.attempt().isRunaway() ? hours.cores().held() : 0;
      case UNMETERED_GPU_HOURS -> bill.energy().part("gpu").isEmpty() ? gpus.held() : 0;
      case GUESSED_GPU_HOURS -> bill.guesses().isEmpty() ? 0 : gpus.held();
      case RAPL_NODE_HOURS ->
          bill.isFromRapl()
              ? job.job().allocation().nodes() * (job.job().runSeconds() / 3600.0)
              : 0;
      case RAPL_CORE_HOURS -> bill.isFromRapl() ? hours.cores().held() : 0;
      case SLURM_COUNTED_CORE_HOURS -> job.evidence() == Evidence.SLURM ? hours.cores().seen() : 0;
      case SLURM_COUNTED_GPU_HOURS ->
          job.evidence() == Evidence.SLURM && gpus.held() > 0 ? gpus.seen() : 0;
      case MEASURED_JOBS -> hours.cores().seen() > 0 ? 1 : 0;
      case INCOMPLETE_JOBS -> job.evidence() == Evidence.INCOMPLETE ? 1 : 0;
      case ENERGY_JOBS -> kwh.isPresent() ? 1 : 0;
      case ESTIMATED_JOBS -> basis == Basis.ESTIMATED ? 1 : 0;
      case EMISSIONS_JOBS -> bill.grams().isPresent() ? 1 : 0;
      case RUN_SECONDS -> (double) job.job().runSeconds();
      case SEEN_MEMORY_BYTE_HOURS -> hours.memory().seen();
      case USED_MEMORY_BYTE_HOURS -> hours.memory().used();
      case SEEN_GPU_MEMORY_BYTE_HOURS -> hours.gpuMemory().seen();
      case USED_GPU_MEMORY_BYTE_HOURS -> hours.gpuMemory().used();
      case SEEN_SHARED_GPU_HOURS -> gpus.held() > 0 ? 0 : gpus.seen();
      case USED_SHARED_GPU_HOURS -> gpus.held() > 0 ? 0 : gpus.used();
    };
  }

  /** Its place in {@link #ALL}. Nothing stored depends on it. */
  @SuppressWarnings("EnumOrdinal")
  public int index() {
    return ordinal();
  }

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
