package jobstats.core.summary;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jobstats.core.job.HostList;
import jobstats.core.series.Quantity;
import jobstats.core.series.Samples;
import jobstats.core.series.Track;

/** The work of one job's video engines, which most exporters leave out of a GPU's load. */
final class VideoTally {
  private final long periodMillis;
  private final Map<DetailTally.Origin, Reduction> videoLoads = new HashMap<>();

  /** Loads of 10 and 50 beside video at 90 and 20 give 80: the busiest engine had 90 and 50. */
  private final Map<DetailTally.Origin, Double> sumsBeyondLoad = new HashMap<>();

  /**
   * By exporter. Each gives a stretch of a GPU's load just before the same stretch of its video.
   */
  private final Map<String, Track> lastLoads = new HashMap<>();

  VideoTally(long periodMillis) {
    this.periodMillis = periodMillis;
  }

  /** A GPU's mean gains only from the video whose load came too. */
  void add(Track track) {
    if (track.quantity() == Quantity.GPU_LOAD) {
      lastLoads.put(track.exporter(), track);
      return;
    }
    DetailTally.Origin origin = DetailTally.Origin.of(track);
    videoLoads
        .computeIfAbsent(origin, _ -> new Reduction(track, periodMillis))
        .add(track.samples());
    Track load = lastLoads.remove(track.exporter());
    // The video of a slice or a partition can be that of its whole card.
    if (load != null && load.place().equals(track.place()) && !track.place().isPart()) {
      sumsBeyondLoad.merge(origin, sumBeyond(load.samples(), track.samples()), Double::sum);
    }
  }

  /**
   * Two exporters may number a node's GPUs differently. So another's video keeps them all from
   * counting as stopped, and adds to the mean of none.
   */
  void giveTo(List<DeviceReadings> gpus) {
    if (videoLoads.isEmpty()) {
      return;
    }
    Map<String, List<Map.Entry<DetailTally.Origin, Reduction>>> byNode =
        videoLoads.entrySet().stream()
            .collect(
                Collectors.groupingBy(video -> HostList.shortName(video.getKey().place().node())));
    for (DeviceReadings gpu : gpus) {
      gpu.origin()
          .ifPresent(
              own ->
                  gpu.setVideo(
                      byNode
                          .getOrDefault(HostList.shortName(own.place().node()), List.of())
                          .stream()
                          .filter(
                              video ->
                                  video.getKey().equals(own)
                                      || !video.getKey().exporter().equals(own.exporter()))
                          .map(Map.Entry::getValue)
                          .toList(),
                      sumsBeyondLoad.getOrDefault(own, 0.0)));
    }
  }

  private double sumBeyond(Samples load, Samples video) {
    double sum = 0;
    for (int i = 0; i < load.size(); i++) {
      int near = video.nearest(load.time(i), periodMillis / 2);
      sum += near < 0 ? 0 : Math.max(0, video.value(near) - load.value(i));
    }
    return sum;
  }
}
