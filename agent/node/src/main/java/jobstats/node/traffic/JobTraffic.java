package jobstats.node.traffic;

import java.util.EnumMap;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import jobstats.core.series.NodeMetric;
import jobstats.core.summary.Channel;
import jobstats.node.collect.JobCounters;

/** What a node read and wrote while one job had it alone. */
public final class JobTraffic {
  /** A node does less than this on its own, so it says nothing of a job. */
  private static final double LEAST_BYTES = 1e6;

  private static final double LEAST_OPERATIONS = 100;

  private final Map<Channel, Counts> counts = new EnumMap<>(Channel.class);
  private double aloneSeconds;

  synchronized void add(Map<Channel, Counts> increases, double seconds) {
    increases.forEach((channel, increase) -> counts.merge(channel, increase, Counts::plus));
    aloneSeconds += seconds;
  }

  public synchronized void copyTo(JobCounters counters) {
    if (aloneSeconds > 0) {
      counters.raise(NodeMetric.ALONE, Math.min(aloneSeconds, counters.get(NodeMetric.WATCHED)));
      counters.setParts(NodeMetric.READ, byChannel(Counts::read, LEAST_BYTES));
      counters.setParts(NodeMetric.WRITTEN, byChannel(Counts::written, LEAST_BYTES));
      counters.setParts(
          NodeMetric.METADATA_OPERATIONS, byChannel(Counts::operations, LEAST_OPERATIONS));
    }
  }

  private Map<String, Double> byChannel(ToDoubleFunction<Counts> figure, double least) {
    return counts.entrySet().stream()
        .filter(entry -> figure.applyAsDouble(entry.getValue()) >= least)
        .collect(
            Collectors.toMap(
                entry -> entry.getKey().key(), entry -> figure.applyAsDouble(entry.getValue())));
  }
}
