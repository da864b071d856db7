package jobstats.web.index;

import java.util.List;
import java.util.Optional;
import jobstats.insight.usage.UsageTally;

/**
 * What the index says to a question.
 *
 * @param tally with the running jobs as they were at the last look
 * @param freshness of each cluster that was asked for
 * @param gaps a sentence for each thing that the figures lack
 * @param next what to go on after, if the tally has only a part of its table
 */
public record IndexAnswer(
    UsageTally tally, List<Freshness> freshness, List<String> gaps, Optional<String> next) {
  public boolean isFilled() {
    return freshness.stream().allMatch(Freshness::isFilled);
  }

  public double progress() {
    return freshness.stream().mapToDouble(Freshness::progress).min().orElse(0);
  }

  public long updated() {
    return freshness.stream().mapToLong(Freshness::updated).min().orElse(0);
  }

  public Optional<String> fault() {
    return freshness.stream().flatMap(own -> own.fault().stream()).findFirst();
  }
}
