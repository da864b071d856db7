package jobstats.insight.timeline;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.series.NodeMetric;
import jobstats.core.series.Series;
import jobstats.core.summary.Channel;
import jobstats.core.text.Figures;

/** One of a node's counters, such as the bytes that it read from NFS. */
public record Flow(Channel channel, Kind kind) implements Comparable<Flow> {
  /** What is counted. */
  public enum Kind {
    READ(NodeMetric.NODE_READ),
    WRITTEN(NodeMetric.NODE_WRITTEN),
    OPERATIONS(NodeMetric.NODE_METADATA_OPERATIONS);

    private final String metric;

    Kind(String metric) {
      this.metric = metric;
    }
  }

  static List<String> metrics() {
    return Stream.of(Kind.values()).map(kind -> kind.metric).toList();
  }

  static Optional<Flow> of(Series series) {
    return Stream.of(Channel.values())
        .filter(channel -> channel.key().equals(series.label(NodeMetric.CHANNEL_LABEL)))
        .flatMap(
            channel ->
                Stream.of(Kind.values())
                    .filter(kind -> kind.metric.equals(series.name()))
                    .map(kind -> new Flow(channel, kind)))
        .findFirst();
  }

  /** Such as {@code NFS read}, in at most 16 characters. */
  public String title() {
    return (channel == Channel.DISK ? "Disk" : channel.title())
        + switch (kind) {
          case READ -> channel.isNetwork() ? " in" : " read";
          case WRITTEN -> channel.isNetwork() ? " out" : " written";
          case OPERATIONS -> " metadata";
        };
  }

  /** Such as {@code 1.5GB/s} or {@code 1,200/s}. */
  public String spell(double rate) {
    return (kind == Kind.OPERATIONS ? Figures.amount(rate) : Figures.size(rate)) + "/s";
  }

  /** A node does less than this, in a second, for its own upkeep. */
  double leastRate() {
    return kind == Kind.OPERATIONS ? 10 : 100_000;
  }

  @Override
  public int compareTo(Flow other) {
    return channel == other.channel ? kind.compareTo(other.kind) : channel.compareTo(other.channel);
  }
}
