package jobstats.lab.pipeline;

import java.time.Instant;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.metrics.PrometheusKind;
import jobstats.lab.synthetic.GpuForm;
import jobstats.lab.synthetic.JobMix;

/** One Prometheus for this package, holding {@link #MIXED}. Tests add to it under other names. */
final class SharedServer {
  static final Instant END = Instant.parse("2026-03-01T12:00:00Z");
  static final JobMix MIXED = JobMix.mixed("lab", 100_000, 300, END, 1);

  /** It never compacts, as Prometheus 2.42 can lose old samples that are pushed meanwhile. */
  static final MetricsServer SERVER =
      MetricsServer.start(
          PrometheusKind.PLAIN
              .with("--storage.tsdb.min-block-duration=10y")
              .with("--storage.tsdb.max-block-duration=10y"));

  static {
    MIXED.load(SERVER, GpuForm.LABEL);
  }

  private SharedServer() {}

  static JobMix firstJobs(int count) {
    return new JobMix(MIXED.jobs().subList(0, count));
  }
}
