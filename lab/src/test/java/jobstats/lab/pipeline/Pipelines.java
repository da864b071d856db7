package jobstats.lab.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.List;
import java.util.Optional;
import jobstats.core.config.Config;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.config.YamlFile;
import jobstats.core.fault.Log;
import jobstats.core.pipeline.Pipeline;
import jobstats.core.prometheus.Prometheus;
import jobstats.core.summary.Measurement;
import jobstats.lab.synthetic.JobMix;

/** Pipelines as a site would configure them. */
final class Pipelines {
  private Pipelines() {}

  /** Each of {@code settings} is one line of the {@code prometheus} section. */
  static Pipeline at(URI url, String... settings) {
    return new Pipeline(prometheus(url, settings));
  }

  static Prometheus prometheus(URI url, String... settings) {
    String yaml = "prometheus:\n  url: " + url + "\n  " + String.join("\n  ", settings);
    PrometheusConfig config =
        Config.of(Optional.empty(), YamlFile.parse(yaml, "config.yaml")).prometheus();
    return new Prometheus(config, config.access(), Log.SILENT);
  }

  static Measurement.Measured measured(Measurement measurement) {
    assertThat(measurement).isInstanceOf(Measurement.Measured.class);
    return (Measurement.Measured) measurement;
  }

  static void assertTrueSummaries(Pipeline pipeline, JobMix workload) {
    List<Measurement> measurements = pipeline.measure(workload.accounted());
    assertThat(measurements).hasSameSizeAs(workload.jobs());
    for (int i = 0; i < measurements.size(); i++) {
      assertThat(measured(measurements.get(i)).summary())
          .as("%s", measurements.get(i).job())
          .isEqualTo(workload.jobs().get(i).truth());
    }
  }
}
