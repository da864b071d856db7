package jobstats.cli.check;

import java.util.List;
import java.util.function.Supplier;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.fault.Failure;
import jobstats.core.prometheus.Prometheus;

/** Prometheus answers a query, with each credential that is meant for this host. */
final class PrometheusCheck implements Check {
  @Override
  public List<CheckResult> run(Inspection inspection) {
    PrometheusConfig config = inspection.config().prometheus();
    if (config.access().equals(config.userAccess())) {
      inspection.prometheus();
      return List.of(CheckResult.pass(config.url() + " answers"));
    }
    return List.of(
        with("user_auth", inspection::prometheus),
        with(
            "auth",
            () -> {
              inspection.ownController();
              return answering(new Prometheus(config, config.access(), inspection.site().log()));
            }));
  }

  /** The server, once it has answered a query that needs no data. */
  static Prometheus answering(Prometheus prometheus) {
    prometheus.query("vector(1)", 1_000_000_000);
    return prometheus;
  }

  private static CheckResult with(String key, Supplier<Prometheus> attempt) {
    try {
      return CheckResult.pass(
          "with prometheus." + key + ", " + attempt.get().config().url() + " answers");
    } catch (NotChecked e) {
      return CheckResult.warning("prometheus." + key + " is " + e.getMessage());
    } catch (Failure e) {
      return CheckResult.fault("with prometheus." + key + ", " + Failure.reason(e));
    }
  }
}
