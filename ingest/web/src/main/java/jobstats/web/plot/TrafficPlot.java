package jobstats.web.plot;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import jobstats.core.job.Job;
import jobstats.insight.timeline.Flow;
import jobstats.insight.timeline.TrafficTimeline;

/**
 * The plots of what a job's nodes read and wrote. A rate is the job's only while it had them alone.
 */
enum TrafficPlot {
  FILES("File systems", "bytes/s"),
  METADATA("Metadata operations", "per second"),
  NETWORK("Network", "bytes/s");

  final String title;
  private final String unit;

  TrafficPlot(String title, String unit) {
    this.title = title;
    this.unit = unit;
  }

  String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  static Optional<TrafficPlot> named(String key) {
    return Stream.of(values()).filter(plot -> plot.key().equals(key)).findFirst();
  }

  /** Empty if there is nothing to show. */
  Optional<Plot> of(Job job, TrafficTimeline traffic) {
    List<Plot.Line> lines = new ArrayList<>();
    for (Flow flow : traffic.flows()) {
      if (holding(flow) == this) {
        line(traffic, flow, false).ifPresent(lines::add);
        line(traffic, flow, true).ifPresent(lines::add);
      }
    }
    return lines.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Plot(
                key(),
                title,
                unit,
                (double) job.start(),
                (double) job.span() / traffic.size(),
                OptionalDouble.empty(),
                lines));
  }

  private static TrafficPlot holding(Flow flow) {
    if (flow.kind() == Flow.Kind.OPERATIONS) {
      return METADATA;
    }
    return flow.channel().isNetwork() ? NETWORK : FILES;
  }

  private static Optional<Plot.Line> line(TrafficTimeline traffic, Flow flow, boolean shared) {
    Points points =
        new Points(
            traffic.size(),
            step -> traffic.isShared(step) == shared ? traffic.rate(flow, step) : Double.NaN);
    return Optional.of(
            new Plot.Line(
                flow.title() + (shared ? ", whole node" : ""), shared ? "node" : "mean", points))
        .filter(_ -> points.hasValues());
  }
}
