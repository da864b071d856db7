package jobstats.web.route;

import java.io.ByteArrayInputStream;
import java.util.List;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.assessment.Effort;
import jobstats.insight.diagnosis.Diagnoses;
import jobstats.web.api.JobApi;
import jobstats.web.bundle.BundleMaker;
import jobstats.web.fault.Refusal;
import jobstats.web.http.Exchange;
import jobstats.web.http.Route;
import jobstats.web.job.RunningJobs;
import jobstats.web.job.Tags;
import jobstats.web.job.VisibleJob;
import jobstats.web.state.ConcurrencyLimit;

/** Hands out the energy bundle of a job that has ended. */
public record BundleRoutes(
    PurgedJobs purged,
    RunningJobs running,
    BundleMaker maker,
    Assessments assessments,
    Diagnoses diagnoses,
    Tags tags,
    ConcurrencyLimit limit) {
  public List<Route> routes() {
    // Under the second path, a refusal is a page.
    return List.of(
        Route.get("/api/v1/jobs/{id}/bundle", Route.Audience.USER, JobApi.BUNDLE, this::download),
        Route.get("/jobs/{id}/bundle", Route.Audience.USER, this::download));
  }

  private void download(Exchange exchange) {
    VisibleJob entry = running.settled(exchange.viewer(), purged.find(exchange));
    String label = entry.job().label();
    if (entry.job().running()) {
      throw new Refusal(
          409, "job " + label + " has not ended. Its bundle is ready as soon as it does.");
    }
    List<Tags.Phase> phases = tags.of(entry);
    byte[] bundle =
        limit.take(
            () ->
                maker.make(
                    diagnoses.of(
                        assessments.of(entry.withSteps(assessments.log()), Effort.MEASURE)),
                    phases));
    exchange.download(
        "energyscopium_result_" + label + ".tar.gz",
        "application/gzip",
        new ByteArrayInputStream(bundle));
  }
}
