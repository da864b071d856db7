package jobstats.web.index;

import java.util.Optional;

/**
 * How far one cluster's part of the index can be trusted.
 *
 * @param updated the second up to which ended jobs are in it; 0 before the first look
 * @param progress the share of Slurm's history that has been read, from 0 to 1
 * @param fault why the last look failed
 */
public record Freshness(long updated, double progress, Optional<String> fault) {
  static final Freshness NONE = new Freshness(0, 0, Optional.empty());

  public boolean isComplete() {
    return updated > 0 && progress >= 1;
  }
}
