package jobstats.insight.guard;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.prometheus.Metrics;
import jobstats.core.series.Samples;
import jobstats.core.series.Selector;
import jobstats.core.series.Series;
import jobstats.core.series.Window;

/** Stands in for Prometheus, with series of job 7 on n1 that each keep one value. */
final class SteadySeries implements Metrics {
  static final long START = 1_800_000_000;
  static final long NOW = START + 6 * 3600;

  private final PrometheusConfig config;
  private final List<Series> all = new ArrayList<>();

  SteadySeries(PrometheusConfig config) {
    this.config = config;
  }

  /** The load of each GPU, by minor number. */
  SteadySeries loads(double... percents) {
    for (int gpu = 0; gpu < percents.length; gpu++) {
      add("nvidia_gpu_duty_cycle", Map.of("minor_number", "" + gpu), percents[gpu], NOW);
    }
    return this;
  }

  SteadySeries add(String name, Map<String, String> own, double value, long until) {
    Map<String, String> labels = new HashMap<>(own);
    labels.putAll(Map.of("jobid", "7", "hpc_job", "7", "job_id", "7", "instance", "n1:9445"));
    Samples.Builder samples = new Samples.Builder(16);
    for (long time = START; time <= until; time += MadeGpus.PERIOD) {
      samples.add(time * 1000, value);
    }
    all.add(new Series(name, labels, samples.take()));
    return this;
  }

  @Override
  public PrometheusConfig config() {
    return config;
  }

  @Override
  public List<Series> samples(Selector selector, Window window) {
    return all.stream()
        .filter(series -> selector.toString().contains(series.name()))
        .map(
            series ->
                new Series(
                    series.name(),
                    series.labels(),
                    series.samples().between(window.first(), window.last())))
        .toList();
  }

  @Override
  public List<Series> query(String expression, long time) {
    throw new AssertionError(expression);
  }
}
