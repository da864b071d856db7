package jobstats.insight.guard;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import jobstats.core.config.Config;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.config.YamlFile;
import jobstats.core.job.Allocation;
import jobstats.core.job.Attempt;
import jobstats.core.job.Ending;
import jobstats.core.job.Job;
import jobstats.core.job.JobDetails;
import jobstats.core.job.JobState;
import jobstats.core.job.Row;
import jobstats.core.job.Submission;
import jobstats.core.prometheus.Metrics;
import jobstats.core.series.Samples;
import jobstats.core.series.Selector;
import jobstats.core.series.Series;
import jobstats.core.series.Window;

/** Stands in for Prometheus, with one job's GPUs. A load of NaN is a scrape that was lost. */
record MadeGpus(PrometheusConfig config, List<double[]> loads, long start, LongSupplier now)
    implements Metrics {
  static final int PERIOD = 30;

  @Override
  public List<Series> samples(Selector selector, Window window) {
    List<Series> all = new ArrayList<>();
    for (int gpu = 0; gpu < loads.size() && selector.toString().contains("duty_cycle"); gpu++) {
      Samples.Builder samples = new Samples.Builder(16);
      for (int i = 0;
          i < loads.get(gpu).length && start + (long) i * PERIOD <= now.getAsLong();
          i++) {
        if (!Double.isNaN(loads.get(gpu)[i])) {
          samples.add((start + (long) i * PERIOD) * 1000, loads.get(gpu)[i]);
        }
      }
      all.add(
          new Series(
              "nvidia_gpu_duty_cycle",
              Map.of("jobid", "7", "instance", "n1:9445", "minor_number", "" + gpu),
              samples.take().between(window.first(), window.last())));
    }
    return all;
  }

  @Override
  public List<Series> query(String expression, long time) {
    throw new AssertionError(expression);
  }

  static Config site(String yaml) {
    return Config.of(Optional.empty(), YamlFile.parse(yaml, "config.yaml"));
  }

  static Attempt attempt(
      String label, long start, long now, long suspended, int gpus, String submitLine) {
    return attempt(label, start, now, suspended, gpus, submitLine, "user1", "train");
  }

  static Attempt attempt(
      String label,
      long start,
      long now,
      long suspended,
      int gpus,
      String submitLine,
      String user,
      String name) {
    Job job =
        new Job(
            "lab",
            7,
            label,
            Optional.empty(),
            start,
            now,
            suspended,
            true,
            false,
            Allocation.parse("cpu=4,gres/gpu=" + gpus, 1),
            "n1");
    JobDetails details =
        new JobDetails(
            user,
            "physics",
            name,
            "gpu",
            "normal",
            OptionalLong.of(4 * 3600),
            OptionalDouble.empty(),
            new Submission(1000, start, start, submitLine, "", 4),
            Ending.UNKNOWN);
    return Attempt.of(
        details, new Row(job, OptionalLong.empty(), JobState.RUNNING, "", true, start));
  }
}
