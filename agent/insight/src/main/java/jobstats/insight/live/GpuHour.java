package jobstats.insight.live;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.prometheus.Fetch;
import jobstats.core.prometheus.Metrics;
import jobstats.core.series.Place;
import jobstats.insight.assessment.Share;
import jobstats.insight.timeline.Curve;
import jobstats.insight.timeline.Resource;
import jobstats.insight.timeline.Timeline;

/**
 * One GPU over the last hour.
 *
 * @param load by minute; empty where no job of those that were asked about held it
 * @param holders in order of time
 */
public record GpuHour(Place place, List<Optional<Share>> load, List<Attempt> holders) {
  public static final int MINUTES = 60;

  /** Each GPU that one of {@code attempts} has held, in order of node and number. */
  public static List<GpuHour> of(Metrics prometheus, List<Attempt> attempts, long now) {
    long from = now - MINUTES * 60;
    List<Attempt> holders =
        attempts.stream()
            .filter(attempt -> attempt.job().allocation().usesGpu() && attempt.job().end() > from)
            .sorted(Comparator.comparingLong(attempt -> attempt.job().end()))
            .toList();
    Fetch fetch = Fetch.together(prometheus);
    Map<Attempt, Timeline> timelines = new LinkedHashMap<>();
    for (Attempt holder : holders) {
      Job part = holder.job().between(from, now);
      timelines.put(
          holder, Timeline.planned(fetch, part, prometheus.config(), MINUTES, Resource.GPU));
    }
    fetch.runWhole();
    SortedMap<Place, GpuHour> hours = new TreeMap<>();
    for (Map.Entry<Attempt, Timeline> held : timelines.entrySet()) {
      for (Map.Entry<Place, Curve> gpu : held.getValue().curves(Resource.GPU).entrySet()) {
        hours
            .computeIfAbsent(gpu.getKey(), GpuHour::blank)
            .add(held.getKey(), gpu.getValue(), from);
      }
    }
    return List.copyOf(hours.values());
  }

  private static GpuHour blank(Place place) {
    return new GpuHour(
        place, new ArrayList<>(Collections.nCopies(MINUTES, Optional.empty())), new ArrayList<>());
  }

  private void add(Attempt holder, Curve curve, long from) {
    holders.add(holder);
    Job part = holder.job().between(from, from + MINUTES * 60);
    for (int minute = 0; minute < MINUTES; minute++) {
      long middle = from + 60L * minute + 30 - part.start();
      if (middle >= 0 && middle < part.span()) {
        Optional<Share> share =
            Share.of(curve.mean((int) (middle * curve.size() / part.span())), 100);
        load.set(minute, share.isPresent() ? share : load.get(minute));
      }
    }
  }
}
