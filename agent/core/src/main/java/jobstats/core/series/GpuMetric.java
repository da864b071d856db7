package jobstats.core.series;

/**
 * One entry of {@code prometheus.gpu_metrics}.
 *
 * @param name under which it is stored
 */
public record GpuMetric(String name, String metric, Operation operation) {
  /** How a GPU's samples become one figure. */
  public enum Operation {
    AVG,
    MIN,
    MAX,
    STDDEV
  }
}
