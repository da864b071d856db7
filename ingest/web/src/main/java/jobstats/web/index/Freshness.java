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
 * @param progress the share of Slurm's history that has been read, from 0 to 1
 * @param fault why the last look failed
 */
public record Freshness(long updated, double progress, Optional<String> fault) {
  /** Totals that are older are called stale. */
  private static final long STALE_SECONDS = 300;

  static final Freshness NONE = new Freshness(0, 0, Optional.empty());

  public boolean isFilled() {
    return updated > 0 && progress >= 1;
  }

  /** A sentence for each thing that the cluster's totals of the period lack. */
  List<String> gaps(String cluster, UsagePeriod period, long now) {
    List<String> gaps = new ArrayList<>();
    if (fault.isPresent() || (updated > 0 && updated < now - STALE_SECONDS)) {
      gaps.add(
          "The figures of "
              + cluster
              + " are not current"
              + (updated > 0 ? ", but as of " + Figures.minute(updated, period.zone()) : "")
              + fault.map(reason -> ": " + reason).orElse("."));
    }
    if (!isFilled()) {
      gaps.add(
          "The index of "
              + cluster
              + " is being filled, from the newest jobs back, so older ones are still missing.");
    }
    return gaps;
  }
}
