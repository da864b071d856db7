package jobstats.energy.carbon;

import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** Periods in order of time, with gaps where nothing is known. */
public final class IntensitySeries {
  private final NavigableMap<Long, Period> byStart = new TreeMap<>();

  public static IntensitySeries of(Collection<Period> periods) {
    IntensitySeries timeline = new IntensitySeries();
    periods.forEach(timeline::put);
    return timeline;
  }

  void put(Period period) {
    byStart.put(period.start(), period);
  }

  /** The periods that overlap a span. */
  List<Period> within(long start, long end) {
    long from = Objects.requireNonNullElse(byStart.floorKey(start), start);
    return byStart.subMap(from, Math.max(from, end)).values().stream()
        .filter(period -> period.end() > start)
        .toList();
  }

  /** The mean over a span, weighted by overlap; unknown if it has a gap. */
  public Optional<Intensity> over(long start, long end) {
    return mean(within(start, end), start, end);
  }

  static Optional<Intensity> mean(List<Period> periods, long start, long end) {
    WeightedIntensity blend = new WeightedIntensity();
    long reached = start;
    for (Period period : periods) {
      if (period.start() > reached) {
        return Optional.empty();
      }
      long until = Math.max(reached, Math.min(end, period.end()));
      blend.add(period.intensity(), (double) (until - reached));
      reached = until;
    }
    return reached < end ? Optional.empty() : blend.mean();
  }
}
