package jobstats.web.plot;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;
import jobstats.core.series.Place;
import jobstats.insight.timeline.Curve;
import jobstats.insight.timeline.Resource;
import jobstats.insight.timeline.Timeline;

/** One kind on each of a job's nodes or GPUs. {@code start} and {@code step} are in seconds. */
record Devices(Resource kind, double start, double step, OptionalDouble limit, List<One> all) {
  /** More lines than this cannot be told apart. */
  private static final int MOST_LINES = 8;

  record One(Place place, Points mean, Points peak) {
    String name() {
      return HostList.shortName(place.node()) + (place.isGpu() ? " GPU " + place.gpu() : "");
    }
  }

  static Devices of(Resource kind, Job job, Timeline timeline) {
    Map<Place, Curve> curves = timeline.curves(kind);
    List<One> all = new ArrayList<>();
    curves.forEach(
        (place, curve) ->
            all.add(
                new One(
                    place,
                    new Points(curve.size(), curve::mean),
                    new Points(curve.size(), curve::peak))));
    return new Devices(
        kind,
        (double) job.start(),
        (double) job.span() / timeline.size(),
        curves.values().stream().flatMapToDouble(curve -> curve.capacity().stream()).max(),
        all);
  }

  int points() {
    return all.stream().mapToInt(one -> 2 * one.peak().size()).sum();
  }

  /** The plot of all nodes or of one. Whatever is averaged, its highest sample stays in it. */
  Optional<Plot> plot(Optional<String> node) {
    List<One> shown =
        all.stream()
            .filter(one -> node.isEmpty() || HostList.sameHost(node.get(), one.place().node()))
            .toList();
    if (shown.isEmpty()) {
      return Optional.empty();
    }
    Function<One, Points> usual = kind.hasMean() ? One::mean : One::peak;
    String style = kind.hasMean() ? "mean" : "peak";
    List<Plot.Line> lines = new ArrayList<>();
    if (kind.hasMean() || shown.size() > MOST_LINES) {
      lines.add(
          new Plot.Line(
              "peak",
              "envelope",
              Points.across(shown.stream().map(One::peak).toList(), DoubleStream::max)));
    }
    if (shown.size() <= MOST_LINES) {
      shown.forEach(one -> lines.add(new Plot.Line(one.name(), style, usual.apply(one))));
    } else {
      List<Points> each = shown.stream().map(usual).toList();
      lines.add(
          new Plot.Line(
              "mean of " + shown.size() + (kind.use().ofGpu() ? " GPUs" : " nodes"),
              style,
              Points.across(each, DoubleStream::average)));
      lines.add(new Plot.Line("lowest", style, Points.across(each, DoubleStream::min)));
    }
    return Optional.of(new Plot(kind.key(), kind.title, kind.unit, start, step, limit, lines));
  }
}
