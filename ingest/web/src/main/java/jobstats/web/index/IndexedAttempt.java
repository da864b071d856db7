package jobstats.web.index;

import java.util.Comparator;
import java.util.Set;
import jobstats.insight.capacity.Hardware;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.Membership;
import jobstats.insight.usage.UsageFact;

/**
 * A row of the index: a fact, and what it was worked out from.
 *
 * @param nodeKnown whether slurmctld told of the job's node, on which estimates depend
 */
record IndexedAttempt(UsageFact fact, SummarySource summary, boolean nodeKnown) {
  /** Where the job's summary was. The index stores these names. */
  enum SummarySource {
    NONE,
    COMMENT,
    DATABASE
  }

  /** The figures that come from a summary, or from Slurm's counts. */
  static final Set<Summand> OF_USE =
      Set.of(
          Summand.SEEN_CORE_HOURS,
          Summand.USED_CORE_HOURS,
          Summand.WASTED_CORE_HOURS,
          Summand.SEEN_GPU_HOURS,
          Summand.USED_GPU_HOURS,
          Summand.WASTED_GPU_HOURS,
          Summand.SEEN_MEMORY_GB_HOURS,
          Summand.WASTED_MEMORY_GB_HOURS,
          Summand.SLURM_COUNTED_CORE_HOURS,
          Summand.SLURM_COUNTED_GPU_HOURS);

  /** The energy, and the figures that say what it rests on. */
  static final Set<Summand> OF_ENERGY =
      Set.of(
          Summand.ENERGY_KWH,
          Summand.ESTIMATED_KWH,
          Summand.UNMETERED_CORE_HOURS,
          Summand.UNMETERED_GPU_HOURS,
          Summand.GUESSED_GPU_HOURS,
          Summand.RAPL_NODE_HOURS,
          Summand.RAPL_CORE_HOURS);

  static final Set<Summand> OF_CARBON = Set.of(Summand.EMISSIONS_G, Summand.EMISSIONS_KWH);

  private static final Comparator<IndexedAttempt> BY_KNOWN_ENERGY =
      Comparator.comparing((IndexedAttempt row) -> row.has(Summand.ENERGY_KWH))
          .thenComparing(row -> !row.has(Summand.UNMETERED_CORE_HOURS))
          .thenComparing(row -> row.nodeKnown || !row.has(Summand.ESTIMATED_KWH));

  /** This, with whatever {@code old} knew of the same job and this does not. */
  IndexedAttempt keeping(IndexedAttempt old) {
    // Slurm has purged a resized job's first row, so the second now looks like a job of its own.
    if (has(Summand.JOBS) && !old.has(Summand.JOBS)) {
      return old;
    }
    // Only --restore or an administrator takes a summary out of Slurm's row, and means it.
    boolean withdrawn = old.summary == SummarySource.COMMENT && summary == SummarySource.NONE;
    boolean summaryLost = old.summary == SummarySource.DATABASE && summary == SummarySource.NONE;
    boolean keepsUse = summaryLost || (!withdrawn && old.knowsUse() && !knowsUse());
    boolean keepsEnergy =
        !withdrawn
            && ((summaryLost && old.has(Summand.ENERGY_KWH))
                || BY_KNOWN_ENERGY.compare(old, this) > 0);
    boolean nodeLost = !withdrawn && old.nodeKnown && !nodeKnown;
    boolean keepsCause =
        keepsUse
            || (nodeLost
                && get(Summand.USED_CORE_HOURS) == old.get(Summand.USED_CORE_HOURS)
                && get(Summand.USED_GPU_HOURS) == old.get(Summand.USED_GPU_HOURS));
    Totals sums = sumsKeeping(old, keepsUse, keepsEnergy);
    UsageFact merged =
        new UsageFact(
            fact.rawId(),
            fact.submitted(),
            fact.label(),
            fact.name(),
            fact.workload(),
            fact.uid(),
            groupsKeeping(old.fact.groups()),
            fact.start(),
            fact.end(),
            keepsCause ? old.fact.waste() : fact.waste(),
            sums,
            fact.queued());
    return new IndexedAttempt(
        merged,
        keepsUse ? old.summary : summary,
        keepsEnergy ? old.nodeKnown : nodeKnown || nodeLost);
  }

  /** Whether the index would store the same for both. */
  boolean isSameAs(IndexedAttempt other) {
    UsageFact its = other.fact;
    return summary == other.summary
        && nodeKnown == other.nodeKnown
        && fact.label().equals(its.label())
        && fact.name().equals(its.name())
        && fact.workload().equals(its.workload())
        && fact.uid() == its.uid()
        && fact.groups().equals(its.groups())
        && fact.start() == its.start()
        && fact.end() == its.end()
        && fact.waste() == its.waste()
        && fact.queued().equals(its.queued())
        && Summand.OF_PERIODS.stream().allMatch(summand -> get(summand) == other.get(summand));
  }

  private Membership groupsKeeping(Membership old) {
    Membership own = fact.groups();
    return new Membership(
        own.cluster(),
        own.user(),
        own.account(),
        own.partition(),
        own.qos().isEmpty() ? old.qos() : own.qos(),
        own.gpuModel().equals(Hardware.UNTYPED) && !old.gpuModel().isEmpty()
            ? old.gpuModel()
            : own.gpuModel());
  }

  /** Old figures are scaled if the job's hours have changed. */
  private Totals sumsKeeping(IndexedAttempt old, boolean keepsUse, boolean keepsEnergy) {
    double scale =
        old.has(Summand.CORE_HOURS) ? get(Summand.CORE_HOURS) / old.get(Summand.CORE_HOURS) : 1;
    double kwh = keepsEnergy ? scale * old.get(Summand.ENERGY_KWH) : get(Summand.ENERGY_KWH);
    IndexedAttempt carbon =
        old.has(Summand.EMISSIONS_KWH) && !has(Summand.EMISSIONS_KWH) ? old : this;
    return Totals.ofPeriod(
        summand -> {
          if (OF_CARBON.contains(summand)) {
            return carbon.get(summand)
                * (carbon.has(Summand.ENERGY_KWH) ? kwh / carbon.get(Summand.ENERGY_KWH) : 1);
          }
          boolean kept =
              (keepsEnergy && OF_ENERGY.contains(summand))
                  || (keepsUse && OF_USE.contains(summand));
          return kept ? scale * old.get(summand) : get(summand);
        });
  }

  private boolean knowsUse() {
    return has(Summand.SEEN_CORE_HOURS)
        || has(Summand.SEEN_GPU_HOURS)
        || has(Summand.SEEN_MEMORY_GB_HOURS);
  }

  private boolean has(Summand summand) {
    return get(summand) > 0;
  }

  private double get(Summand summand) {
    return fact.sums().get(summand);
  }
}
