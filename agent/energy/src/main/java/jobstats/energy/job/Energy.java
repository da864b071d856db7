package jobstats.energy.job;

import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import jobstats.core.config.Config;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.job.Job;
import jobstats.core.process.Deadline;
import jobstats.core.prometheus.Metrics;
import jobstats.core.slurm.Slurm;
import jobstats.core.summary.Summary;
import jobstats.energy.carbon.Carbon;
import jobstats.energy.carbon.Intensity;
import jobstats.energy.carbon.Load;
import jobstats.energy.gpu.GuessedRating;
import jobstats.energy.gpu.Inventories;

/** Works out jobs' energy and carbon, which are unknown if a source fails. Thread-safe. */
public final class Energy {
  /** About as much as one call of the carbon API gives, in seconds. */
  private static final long BLOCK = Duration.ofDays(12).toSeconds();

  private final EnergyConfig config;
  private final EnergyCalculator calculator;
  private final Optional<Carbon> carbon;
  private final Inventories inventories;
  private final Log log;
  private final Map<Long, Boolean> fetchedBlocks = new ConcurrentHashMap<>();

  /** Fails if the {@code energy}, {@code gpus} or {@code carbon} section is broken. */
  public Energy(Config site, Log log, InstantSource clock) {
    this(site, new Inventories(new Slurm(site.slurm(), log)), log, clock);
  }

  public Energy(Config site, Inventories inventories, Log log, InstantSource clock) {
    this.config = EnergyConfig.of(site);
    this.inventories = inventories;
    this.calculator = EnergyCalculator.of(site, inventories);
    this.carbon = Carbon.of(site, log, clock);
    this.log = log.withoutRepeats(clock);
  }

  /** The site's source of intensities, if it has one. */
  public Optional<Carbon> carbon() {
    return carbon;
  }

  public Inventories inventories() {
    return inventories;
  }

  public PowerMeter meter(Metrics prometheus) {
    return new PowerMeter(prometheus, config);
  }

  /** Gets the intensities around the job's start in few calls, ahead of many bills. */
  public void prefetch(Job job) {
    fetchedBlocks.computeIfAbsent(
        job.start() / BLOCK,
        block ->
            intensity(grid -> grid.over(block * BLOCK, (block + 1) * BLOCK), Deadline.NONE)
                .isPresent());
  }

  /**
   * From what is stored, else from what was measured, else from the summary's GPU details, with
   * estimates for the rest.
   */
  public EnergyBill bill(
      Job job,
      Optional<JobEnergy> stored,
      Optional<PowerProfile> measured,
      Optional<Summary> summary,
      Deadline deadline) {
    Function<EnergyCalculator, JobEnergy> work =
        by -> {
          JobEnergy own = by.of(job, stored, measured);
          return summary.map(known -> by.withDetails(job, own, known)).orElse(own);
        };
    JobEnergy energy;
    try {
      energy = deadline.less(Duration.ofMillis(100)).await(() -> work.apply(calculator));
    } catch (Failure e) {
      log.warn(
          "energy is not estimated, as threads cannot be told from cores: " + Failure.reason(e));
      energy = work.apply(calculator.withoutInventory());
    }
    List<Integer> shape = energy.shape();
    return EnergyBill.of(
            job,
            energy,
            intensity(
                grid ->
                    shape.isEmpty()
                        ? grid.over(job.start(), job.end())
                        : grid.over(loads(job, shape)),
                deadline))
        .guessing(guesses(job, energy, deadline));
  }

  private List<GuessedRating> guesses(Job job, JobEnergy energy, Deadline deadline) {
    try {
      return job.allocation().usesGpu()
          ? deadline.await(() -> calculator.guesses(job, energy))
          : List.of();
    } catch (Failure _) {
      return calculator.withoutInventory().guesses(job, energy);
    }
  }

  private Optional<Intensity> intensity(
      Function<Carbon, Optional<Intensity>> question, Deadline deadline) {
    try {
      return carbon.flatMap(grid -> inTime(question, grid, deadline));
    } catch (Failure e) {
      log.warn("carbon is unknown: " + Failure.reason(e));
      return Optional.empty();
    }
  }

  /** A source that is late gives way to its cache. */
  private static Optional<Intensity> inTime(
      Function<Carbon, Optional<Intensity>> question, Carbon grid, Deadline deadline) {
    try {
      return deadline.await(() -> question.apply(grid));
    } catch (Failure _) {
      return question.apply(grid.offline());
    }
  }

  private static List<Load> loads(Job job, List<Integer> shape) {
    return IntStream.range(0, shape.size())
        .mapToObj(
            i ->
                new Load(
                    job.start() + job.span() * i / shape.size(),
                    job.start() + job.span() * (i + 1) / shape.size(),
                    shape.get(i)))
        .toList();
  }
}
