package jobstats.web.index;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jobstats.core.text.Figures;
import jobstats.insight.usage.UsagePeriod;

/**
 * How far one cluster's part of the index can be trusted.
 *
 * @param updated the second up to which ended jobs are in it; 0 before the first look
 * @param progress the share of Slurm's history that has been read at least once, from 0 to 1
 * @param fault why the last look failed
 * @param hasRunning whether the running jobs, which are not stored, have been read
 */
public record Freshness(
    long updated, double progress, Optional<String> fault, boolean hasRunning, List<Loss> losses) {
  /** Totals that are older are called stale. */
  private static final long STALE_SECONDS = 300;

  static final Freshness NONE = stored(IndexCoverage.NONE);

  /** Of a file that has just been opened. */
  static Freshness stored(IndexCoverage coverage) {
    return new Freshness(
        coverage.updated(),
        coverage.isFilled() ? 1 : 0,
        Optional.empty(),
        false,
        coverage.losses());
  }

  Freshness failed(Optional<String> reason) {
    return new Freshness(updated, progress, reason, hasRunning, losses);
  }

  public boolean isFilled() {
    return updated > 0 && progress >= 1;
  }

  /** A sentence for each thing that the cluster's totals of the period lack. */
  List<String> gaps(String cluster, UsagePeriod period, long now) {
    List<String> gaps = new ArrayList<>();
    if (fault.isPresent() || (updated > 0 && (!hasRunning || updated < now - STALE_SECONDS))) {
      gaps.add(
          "The figures of "
              + cluster
              + " are not current"
              + (updated > 0 ? ", but as of " + Figures.minute(updated, period.zone()) : "")
              + (updated > 0 && !hasRunning ? ", and without the jobs that were running" : "")
              + fault.map(reason -> ": " + reason).orElse("."));
    }
    if (!isFilled()) {
      gaps.add(
          "The index of "
              + cluster
              + " is being filled, from the newest jobs back, so older ones are still missing.");
    }
    losses.stream()
        .filter(loss -> loss.touches(period))
        .map(loss -> loss.sentence(cluster, period.zone()))
        .distinct()
        .forEach(gaps::add);
    return gaps;
  }
}
