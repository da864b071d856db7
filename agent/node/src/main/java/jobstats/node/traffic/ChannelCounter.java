package jobstats.node.traffic;

import java.util.Map;
import java.util.Optional;

/**
 * Adds up the increases of a source's counters, so it neither falls nor jumps when one comes or
 * goes.
 */
final class ChannelCounter {
  private final TrafficSource source;
  private Map<String, TrafficSource.Reading> last = Map.of();
  private boolean everSeen;

  ChannelCounter(TrafficSource source) {
    this.source = source;
  }

  /**
   * The increase in the {@code seconds} since the last call, which are NaN at the first. Empty if
   * the node has never had this channel.
   */
  Optional<Counts> advance(long nowMillis, double seconds) {
    Map<String, TrafficSource.Reading> now = source.read(nowMillis);
    Counts increase = Counts.ZERO;
    for (Map.Entry<String, TrafficSource.Reading> entry : now.entrySet()) {
      TrafficSource.Reading reading = entry.getValue();
      TrafficSource.Reading before = last.get(entry.getKey());
      if (before != null && !(reading.ageSeconds() < before.ageSeconds())) {
        increase = increase.plus(reading.counts().since(before.counts()));
      } else if (reading.ageSeconds() <= seconds) {
        increase = increase.plus(reading.counts().since(Counts.ZERO));
      }
      everSeen |= reading.counts().follows(Counts.ZERO);
    }
    last = now;
    return everSeen ? Optional.of(increase) : Optional.empty();
  }
}
