package jobstats.insight.assessment;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.text.Figures;
import jobstats.energy.job.EnergyTotals;

/** The sum of some assessments. Each figure is over only the jobs for which it is known. */
public final class UsageTotals {
  private final EnergyTotals energy = new EnergyTotals();
  private Consumption hours = Consumption.NONE;
  private long jobs;
  private long measured;
  private long incomplete;
  private long runSeconds;

  public void add(Assessment job) {
    jobs++;
    measured += job.hours().cores().seen() > 0 ? 1 : 0;
    incomplete += job.evidence() == Evidence.INCOMPLETE ? 1 : 0;
    runSeconds += job.job().runSeconds();
    hours = hours.plus(job.hours());
    energy.add(job.bill());
  }

  /** Adds the other's jobs to these, and returns these. */
  public UsageTotals merge(UsageTotals other) {
    jobs += other.jobs;
    measured += other.measured;
    incomplete += other.incomplete;
    runSeconds += other.runSeconds;
    hours = hours.plus(other.hours);
    energy.merge(other.energy);
    return this;
  }

  public static UsageTotals merged(Collection<UsageTotals> groups) {
    UsageTotals all = new UsageTotals();
    groups.forEach(all::merge);
    return all;
  }

  public long jobs() {
    return jobs;
  }

  /** The jobs whose CPU use is known, at least in part. */
  public long measured() {
    return measured;
  }

  public long incomplete() {
    return incomplete;
  }

  public long runSeconds() {
    return runSeconds;
  }

  public Consumption hours() {
    return hours;
  }

  public Efficiency efficiency() {
    return hours.efficiency();
  }

  public EnergyTotals energy() {
    return energy;
  }

  /** A clause for energy and for carbon, if its sum lacks some jobs and so might mislead. */
  public List<String> energyGaps() {
    return Stream.of(gap("energy", energy.withEnergy()), gap("carbon", energy.withCarbon()))
        .flatMap(Optional::stream)
        .toList();
  }

  /** The same for efficiency and waste. */
  public Optional<String> usageGap() {
    return measured < jobs
        ? Optional.of(covers("efficiency and waste", measured))
        : Optional.empty();
  }

  private Optional<String> gap(String what, long known) {
    return known > 0 && known < jobs ? Optional.of(covers(what, known)) : Optional.empty();
  }

  private String covers(String what, long known) {
    return "total of %s covers %s of %s; the rest is unknown."
        .formatted(what, known, Figures.count(jobs, "job"));
  }
}
