package jobstats.insight.live;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import jobstats.core.series.Samples;
import jobstats.core.series.Window;
import org.jspecify.annotations.Nullable;

/** Windows of time, which are joined where they lie within {@code reach} milliseconds. */
final class IntervalSet {
  private final NavigableMap<Long, Window> byFirst = new TreeMap<>();
  private final long reach;

  IntervalSet(long reach) {
    this.reach = reach;
  }

  /** Adds the times of those samples whose index is {@code wanted}. */
  void add(Samples samples, IntPredicate wanted) {
    long first = -1;
    long last = -1;
    for (int i = 0; i < samples.size(); i++) {
      if (wanted.test(i)) {
        if (first >= 0 && samples.time(i) - last > reach) {
          add(new Window(first, last));
          first = -1;
        }
        last = samples.time(i);
        first = first < 0 ? last : first;
      }
    }
    if (first >= 0) {
      add(new Window(first, last));
    }
  }

  private void add(Window window) {
    Window joined = window;
    Map.Entry<Long, Window> near = byFirst.floorEntry(joined.last() + reach);
    while (near != null && near.getValue().last() + reach >= joined.first()) {
      joined = joined.span(near.getValue());
      byFirst.remove(near.getKey());
      near = byFirst.floorEntry(joined.last() + reach);
    }
    byFirst.put(joined.first(), joined);
  }

  /** The last one that has begun by {@code time}. */
  @Nullable Window begunBy(long time) {
    Map.Entry<Long, Window> entry = byFirst.floorEntry(time);
    return entry == null ? null : entry.getValue();
  }

  boolean reachPast(long time) {
    return !byFirst.isEmpty() && byFirst.lastEntry().getValue().last() > time;
  }
}
