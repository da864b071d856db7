package jobstats.lab.pipeline;

import java.util.List;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.metrics.PrometheusKind;
import jobstats.lab.metrics.VictoriaMetricsKind;
import jobstats.lab.synthetic.GpuForm;

/** The real servers that the pipeline is tested against. Each holds {@link SharedServer#MIXED}. */
enum MetricsStore {
  PROMETHEUS,
  VICTORIA_METRICS;

  /** A class of its own, so that the server starts only if a test asks for it. */
  private static final class Victoria {
    static final MetricsServer SERVER = MetricsServer.start(VictoriaMetricsKind.PLAIN);

    static {
      SharedServer.MIXED.load(SERVER, GpuForm.LABEL);
    }
  }

  MetricsServer server() {
    return this == PROMETHEUS ? SharedServer.SERVER : Victoria.SERVER;
  }

  /** This make of server, set to refuse a query of more than {@code samples}. */
  MetricsServer.Kind limitedTo(int samples) {
    return this == PROMETHEUS
        ? PrometheusKind.PLAIN.with("--query.max-samples=" + samples)
        : new VictoriaMetricsKind(List.of("-search.maxSamplesPerQuery=" + 10 * samples));
  }
}
