package jobstats.insight.totals;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.StringJoiner;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import jobstats.core.text.Figures;
import jobstats.energy.job.Basis;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.CountedUse;
import jobstats.insight.assessment.Efficiency;
import jobstats.insight.assessment.ResourceHours;
import jobstats.insight.assessment.Share;
import jobstats.insight.table.Mark;
import org.jspecify.annotations.Nullable;

/**
 * The sum of whole jobs, or of their parts in a period. Each figure covers only the jobs for which
 * it is known.
 */
public final class Totals {
  /** A table of usage has up to 250,000 totals, so those of a period keep no further summands. */
  private double[] values;

  private Cost cost = Cost.NONE;
  private @Nullable Waits waits;

  public Totals() {
    this(new double[Summand.OF_PERIODS.size()]);
  }

  private Totals(double[] values) {
    this.values = values;
  }

  public static Totals of(Assessment job) {
    return of(job, Summand.ALL.size());
  }

  /** Of one row of accounting, for a period. A resized job is counted with its first row only. */
  public static Totals ofRow(Assessment row) {
    Totals totals = of(row, Summand.OF_PERIODS.size());
    totals.values[Summand.JOBS.index()] = row.job().resized() ? 0 : 1;
    return totals;
  }

  private static Totals of(Assessment job, int summands) {
    OptionalDouble kwh = job.bill().kwh();
    Basis basis = job.bill().basis();
    double[] values = new double[summands];
    for (int i = 0; i < summands; i++) {
      values[i] = Summand.ALL.get(i).of(job, kwh, basis);
    }
    return new Totals(values);
  }

  /** Asks {@code value} for each of {@link Summand#OF_PERIODS}. */
  public static Totals ofPeriod(ToDoubleFunction<Summand> value) {
    Totals totals = new Totals();
    Arrays.setAll(totals.values, i -> value.applyAsDouble(Summand.ALL.get(i)));
    return totals;
  }

  public static Totals sum(Collection<Totals> parts) {
    Totals sum = new Totals();
    parts.forEach(sum::add);
    return sum;
  }

  /** Adds the other's figures to these, and returns these. Waits do not add up, and are lost. */
  public Totals add(Totals other) {
    if (values.length < other.values.length) {
      values = Arrays.copyOf(values, other.values.length);
    }
    for (int i = 0; i < other.values.length; i++) {
      values[i] += other.values[i];
    }
    cost = cost.plus(other.cost);
    waits = null;
    return this;
  }

  /** Sets the cost, and returns these. */
  public Totals costing(Cost cost) {
    this.cost = cost;
    return this;
  }

  public Cost cost() {
    return cost;
  }

  public void setWaits(Waits waits) {
    this.waits = waits;
  }

  /** Of the jobs that started. Empty if none did, or Slurm recorded no eligible time. */
  public Optional<Waits> waits() {
    return Optional.ofNullable(waits);
  }

  public double get(Summand summand) {
    return summand.index() < values.length ? values[summand.index()] : 0;
  }

  public long count(Summand summand) {
    return Math.round(get(summand));
  }

  public long jobs() {
    return count(Summand.JOBS);
  }

  public ResourceHours cores() {
    return hours(
        Summand.CORE_HOURS,
        Summand.SEEN_CORE_HOURS,
        Summand.USED_CORE_HOURS,
        Summand.WASTED_CORE_HOURS);
  }

  public ResourceHours gpus() {
    return hours(
        Summand.GPU_HOURS,
        Summand.SEEN_GPU_HOURS,
        Summand.USED_GPU_HOURS,
        Summand.WASTED_GPU_HOURS);
  }

  /**
   * All that was used of all that was seen, so that a large job weighs more. The load of shared
   * GPUs counts only if no job held a GPU.
   */
  public Efficiency efficiency() {
    return new Efficiency(
        cores().usedShare(),
        share(Summand.USED_MEMORY_BYTE_HOURS, Summand.SEEN_MEMORY_BYTE_HOURS),
        has(Summand.GPU_HOURS)
            ? gpus().usedShare()
            : share(Summand.USED_SHARED_GPU_HOURS, Summand.SEEN_SHARED_GPU_HOURS),
        share(Summand.USED_GPU_MEMORY_BYTE_HOURS, Summand.SEEN_GPU_MEMORY_BYTE_HOURS));
  }

  /** Empty if cores were held, and Slurm says of none how much memory came with them. */
  public OptionalDouble memoryGbHours() {
    return known(
        Summand.MEMORY_GB_HOURS, has(Summand.SIZED_CORE_HOURS) || !has(Summand.CORE_HOURS));
  }

  public OptionalDouble wastedMemoryGbHours() {
    return known(
        Summand.WASTED_MEMORY_GB_HOURS,
        has(Summand.SEEN_MEMORY_GB_HOURS) || !has(Summand.CORE_HOURS));
  }

  public Mark memoryMark() {
    return Mark.atLeast(get(Summand.SIZED_CORE_HOURS) < get(Summand.CORE_HOURS) * (1 - 1e-9));
  }

  public boolean usesGpu() {
    return has(Summand.GPU_HOURS)
        || has(Summand.SEEN_SHARED_GPU_HOURS)
        || has(Summand.SEEN_GPU_MEMORY_BYTE_HOURS);
  }

  /** A period keeps no count of jobs with energy, so its 0 is known if no hours were unmetered. */
  public OptionalDouble kwh() {
    boolean ofPeriod = values.length == Summand.OF_PERIODS.size();
    return known(
        Summand.ENERGY_KWH,
        has(Summand.ENERGY_KWH)
            || has(Summand.ENERGY_JOBS)
            || (ofPeriod && !has(Summand.UNMETERED_CORE_HOURS)));
  }

  public OptionalDouble grams() {
    return known(Summand.EMISSIONS_G, has(Summand.EMISSIONS_KWH) || has(Summand.EMISSIONS_JOBS));
  }

  public Mark energyMark() {
    return has(Summand.UNMETERED_CORE_HOURS)
        ? Mark.LOWER_BOUND
        : has(Summand.ESTIMATED_KWH) ? Mark.ESTIMATE : Mark.NONE;
  }

  public Mark carbonMark() {
    return get(Summand.EMISSIONS_KWH) < get(Summand.ENERGY_KWH) * (1 - 1e-9)
        ? Mark.LOWER_BOUND
        : energyMark();
  }

  /** What the marks in a table mean, if its energy has any. */
  public Optional<String> tableLegend() {
    return Optional.of(Mark.TABLE_LEGEND + gpuEnergyNote().map(note -> " " + note).orElse(""))
        .filter(_ -> kwh().isPresent() && energyMark() != Mark.NONE);
  }

  /** Sentences on the GPUs whose energy the sum lacks, and on those whose power it guesses. */
  public Optional<String> gpuEnergyNote() {
    StringJoiner note = new StringJoiner(" ");
    if (has(Summand.UNMETERED_GPU_HOURS) && kwh().isPresent()) {
      note.add(
          "The energy lacks the GPUs' own for "
              + Figures.amount(get(Summand.UNMETERED_GPU_HOURS))
              + " GPU-hours, as they have neither readings nor a known model.");
    }
    if (has(Summand.GUESSED_GPU_HOURS)) {
      note.add(
          "The energy of "
              + Figures.amount(get(Summand.GUESSED_GPU_HOURS))
              + " GPU-hours is a guess, as their type does not tell PCIe from SXM. The higher"
              + " rating counts.");
    }
    return Optional.of(note.toString()).filter(text -> !text.isEmpty());
  }

  /** Of whole jobs whose energy is known. */
  public Basis energyBasis() {
    return count(Summand.ESTIMATED_JOBS) == count(Summand.ENERGY_JOBS)
        ? Basis.ESTIMATED
        : has(Summand.ESTIMATED_KWH) ? Basis.PARTLY_MEASURED : Basis.MEASURED;
  }

  /** A clause for energy and one for carbon, where the sum lacks some of the whole jobs. */
  public List<String> energyGaps() {
    return Stream.of(
            gap("energy", Summand.ENERGY_JOBS).filter(_ -> kwh().isPresent()),
            gap("carbon", Summand.EMISSIONS_JOBS).filter(_ -> grams().isPresent()))
        .flatMap(Optional::stream)
        .toList();
  }

  /** The core-hours whose use is known from Slurm's own counts alone, of all that were held. */
  public Optional<Share> countedShare() {
    return Share.of(get(Summand.SLURM_COUNTED_CORE_HOURS), get(Summand.CORE_HOURS));
  }

  /** A sentence on those, if there are any. */
  public Optional<String> countedNote() {
    return countedShare()
        .filter(share -> share.used() > 0)
        .map(share -> share.percent() < 1 ? "under 1%" : Figures.percent(share.percent()))
        .map(part -> CountedUse.noteOn(part + " of these core-hours"));
  }

  /** A sentence on its runaway jobs, if it has any. */
  public Optional<String> runawayNote() {
    return Optional.of(
            Figures.amount(get(Summand.RUNAWAY_CORE_HOURS))
                + " core-hours are those of runaway jobs, which have no end in Slurm's accounting."
                + " Each counts up to its time limit, and may have ended sooner.")
        .filter(_ -> has(Summand.RUNAWAY_CORE_HOURS));
  }

  /** A clause on the whole jobs that efficiency and waste lack. */
  public Optional<String> usageGap() {
    return gap("efficiency and waste", Summand.MEASURED_JOBS);
  }

  private Optional<String> gap(String figure, Summand covered) {
    return count(covered) < jobs()
        ? Optional.of(
            "total of %s covers %s of %s; the rest is unknown."
                .formatted(figure, count(covered), Figures.count(jobs(), "job")))
        : Optional.empty();
  }

  private ResourceHours hours(Summand held, Summand seen, Summand used, Summand wasted) {
    return new ResourceHours(get(held), get(seen), get(used), known(wasted, has(seen)));
  }

  private Optional<Share> share(Summand used, Summand seen) {
    return Share.of(get(used), get(seen));
  }

  private boolean has(Summand summand) {
    return get(summand) > 0;
  }

  private OptionalDouble known(Summand summand, boolean isKnown) {
    return isKnown ? OptionalDouble.of(get(summand)) : OptionalDouble.empty();
  }
}
