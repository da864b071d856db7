package jobstats.web.plot;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import jobstats.core.job.HostList;
import jobstats.insight.usage.Timeline;

/** One kind on each of a job's nodes or GPUs. {@code start} and {@code step} are in seconds. */
record Devices(PlotKind kind, double start, double step, OptionalDouble limit, List<One> all) {
  /** More lines than this cannot be told apart. */
  private static final int MOST_LINES = 8;

  /** {@code gpu} is empty for a node. */
  record One(String node, String gpu, Points mean, Points peak) {
    String name() {
      return HostList.shortName(node) + (gpu.isEmpty() ? "" : " GPU " + gpu);
    }
  }

  static Devices of(PlotKind kind, Timeline timeline) {
    List<Timeline.Line> lines = timeline.lines(kind.resource);
    return new Devices(
        kind,
        timeline.time(0) / 1000.0,
        (timeline.time(timeline.size()) - timeline.time(0)) / 1000.0 / timeline.size(),
        lines.stream().flatMapToDouble(line -> line.curve().capacity().stream()).max(),
        lines.stream()
            .map(
                line ->
                    new One(
                        line.node(),
                        line.gpu(),
                        new Points(timeline.size(), line.curve()::mean),
                        new Points(timeline.size(), line.curve()::peak)))
            .toList());
  }

  int points() {
    return all.stream().mapToInt(one -> 2 * one.peak().size()).sum();
  }

  /** The plot of all nodes or of one. Whatever is averaged, its highest sample stays in it. */
  Optional<Plot> plot(Optional<String> node) {
    List<One> shown =
        all.stream()
            .filter(
                one ->
                    node.map(
                            name -> HostList.shortName(name).equals(HostList.shortName(one.node())))
                        .orElse(true))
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
              "mean of " + shown.size() + (kind.use.ofGpu() ? " GPUs" : " nodes"),
              style,
              Points.across(each, DoubleStream::average)));
      lines.add(new Plot.Line("lowest", style, Points.across(each, DoubleStream::min)));
    }
    return Optional.of(new Plot(kind.key(), kind.title, kind.unit, start, step, limit, lines));
  }
}
