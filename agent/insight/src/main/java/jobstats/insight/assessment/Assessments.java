package jobstats.insight.assessment;

import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import jobstats.core.accounting.CountsReader;
import jobstats.core.accounting.JobRecord;
import jobstats.core.config.Config;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.job.Attempt;
import jobstats.core.process.Deadline;
import jobstats.core.prometheus.ImpatientMetrics;
import jobstats.core.prometheus.Metrics;
import jobstats.core.slurm.Runaways;
import jobstats.core.slurm.Slurm;
import jobstats.energy.job.Energy;
import jobstats.energy.job.EnergyConfig;

/**
 * Makes every assessment, for every surface. Thread-safe.
 *
 * @param energy empty if its sections are broken
 * @param estimates whether a job gets its energy even if none is stored
 */
public record Assessments(
    SummaryFinder summaries,
    Metrics prometheus,
    Slurm slurm,
    Runaways runaways,
    Optional<Energy> energy,
    boolean estimates,
    Deadline deadline,
    InstantSource clock,
    Log log) {
  /** What is left for estimates and carbon when Prometheus is late. */
  private static final Duration RESERVE = Duration.ofMillis(400);

  /** Decoding takes longer than sacct takes to print, but a login node has other users too. */
  private static final int MOST_DECODERS = 4;

  /**
   * With energy where it is stored, or the site has an {@code energy} or {@code carbon} section.
   */
  public static Assessments of(
      Config config, Metrics prometheus, SummaryFinder summaries, InstantSource clock, Log log) {
    Optional<Energy> energy = Optional.empty();
    try {
      energy = Optional.of(new Energy(config, log, clock));
    } catch (Failure e) {
      log.warn(Failure.reason(e) + "\nGoing on without energy and carbon.");
    }

    Slurm slurm = new Slurm(config.slurm(), log);
    return new Assessments(
        summaries,
        prometheus,
        slurm,
        new Runaways(slurm, clock),
        energy,
        EnergyConfig.isOn(config) || config.root().get("carbon").isSet(),
        Deadline.NONE,
        clock,
        log.withoutRepeats(clock));
  }

  /** These, with every job's energy from {@code source}. */
  public Assessments withEnergy(Energy source) {
    return new Assessments(
        summaries, prometheus, slurm, runaways, Optional.of(source), true, deadline, clock, log);
  }

  /** These, for a caller that needs no energy. */
  public Assessments withoutEnergy() {
    return new Assessments(
        summaries, prometheus, slurm, runaways, Optional.empty(), false, deadline, clock, log);
  }

  /** These, doing without whichever source has not answered in time. */
  public Assessments until(Deadline limit) {
    return new Assessments(
        summaries, prometheus, slurm, runaways, energy, estimates, limit, clock, log);
  }

  /** These, telling {@code other} of each source that they go on without. */
  public Assessments withLog(Log other) {
    return new Assessments(
        summaries, prometheus, slurm, runaways, energy, estimates, deadline, clock, other);
  }

  /**
   * Asks for the nodes that estimates of energy will need, for a caller that has to wait for its
   * jobs anyway. Whoever needs them later hears of any fault.
   */
  public void prefetchNodes(Optional<String> cluster) {
    if (estimates) {
      energy.ifPresent(
          source -> source.inventories().orNone(cluster.orElseGet(slurm::localCluster)));
    }
  }

  public Assessment of(Attempt attempt, Effort effort) {
    return of(List.of(attempt), effort).getFirst();
  }

  /** One for each of some attempts of one cluster, in the same order. */
  public List<Assessment> of(List<Attempt> attempts, Effort effort) {
    return pass(effort).assess(attempts);
  }

  /**
   * Assesses any number of jobs, in batches. {@code select} and {@code prepare} run on several
   * threads, and {@code sink} on the caller's, in order.
   */
  public <T> void forEach(
      Consumer<Consumer<JobRecord>> jobs,
      Function<JobRecord, List<Attempt>> select,
      Effort effort,
      Function<List<Assessment>, T> prepare,
      Consumer<T> sink) {
    AssessmentPass pass = pass(effort);
    boolean stored = !effort.asksPrometheus();
    int decoders = Math.min(MOST_DECODERS, Runtime.getRuntime().availableProcessors());
    Function<List<JobRecord>, T> work =
        some -> {
          List<Attempt> attempts = new ArrayList<>(some.size());
          for (JobRecord job : some) {
            select.apply(job).forEach(attempts::add);
          }
          return prepare.apply(pass.assess(attempts));
        };
    try (OrderedBatches<JobRecord, T> batches =
        new OrderedBatches<>(
            effort == Effort.STORED ? 100 : 500, stored ? decoders : 2, work, sink)) {
      jobs.accept(batches::add);
      batches.finish();
    }
  }

  private AssessmentPass pass(Effort effort) {
    return new AssessmentPass(
        this,
        effort,
        new ImpatientMetrics(prometheus, deadline.less(RESERVE)),
        new CountsReader(cluster -> slurm.jobs(Optional.of(cluster), clock)));
  }
}
