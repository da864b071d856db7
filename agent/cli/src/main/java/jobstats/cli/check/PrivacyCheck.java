package jobstats.cli.check;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.config.Access;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.prometheus.Prometheus;
import jobstats.core.prometheus.QueryFailure;

/** Prometheus does not show users the jobs that PrivateData hides from them. */
final class PrivacyCheck implements Check {
  @Override
  public List<CheckResult> run(Inspection inspection) {
    if (!inspection.controller().settings().hidesJobs()) {
      return List.of();
    }
    PrometheusConfig config = inspection.prometheus().config();
    String leak = "PrivateData hides jobs, but users can read what each job uses from Prometheus: ";
    if (answersAnyone(inspection)) {
      return List.of(
          CheckResult.warning(
              leak
                  + config.url()
                  + " answers this host without a credential. Put it behind a password, under"
                  + " prometheus.auth, or keep users' hosts from reaching it."));
    }
    Access users = config.userAccess();
    return List.of(
        Stream.of(users.passwordFile(), users.bearerTokenFile(), users.keyFile())
                .flatMap(Optional::stream)
                .allMatch(file -> FileRights.of(file).everyoneMay(FileRights.READ))
            ? CheckResult.warning(
                leak
                    + "everyone can read a credential for it. Give that mode 600, if reports of"
                    + " running jobs matter less.")
            : CheckResult.pass("Prometheus takes a credential that users cannot read"));
  }

  /** Headers count as no credential, as every user reads them in the configuration. */
  private static boolean answersAnyone(Inspection inspection) {
    PrometheusConfig config = inspection.config().prometheus();
    Access none = Access.trusting(config.access().caFile(), config.access().headers());
    try {
      PrometheusCheck.answering(new Prometheus(config, none, inspection.site().log()));
      return true;
    } catch (QueryFailure _) {
      return false;
    }
  }
}
