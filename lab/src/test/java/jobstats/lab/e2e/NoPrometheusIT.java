package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.Fault;
import jobstats.lab.metrics.FaultyServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A site that has only Slurm's own counts. */
class NoPrometheusIT {
  @AutoClose private final FaultyServer unwanted = FaultyServer.failing(Fault.SERVER_ERROR);

  @AutoClose
  private final Site site =
      SharedLab.siteForPastJobs()
          .set("prometheus.url", unwanted.url())
          .set("prometheus.exporters", "[]")
          .set("carbon.intensity", 200);

  @Test
  void everySurfaceHasTheFiguresAndNoneComplains() throws IOException {
    MadeJob job =
        MadeJob.lasting(3600)
            .holding(1, 4, 2)
            .insert()
            .step(0, 0, 3600, 7200, 4, 4000.0 * (1 << 20));
    Lab lab = SharedLab.lab();
    lab.sql(
        "INSERT IGNORE INTO tres_table (id, creation_time, type, name) VALUES (1101, 1, 'gres',"
            + " 'gpuutil'), (1102, 1, 'gres', 'gpumem')");
    lab.sql(
        "UPDATE lab_step_table s JOIN lab_job_table j USING (job_db_inx) SET tres_usage_in_tot ="
            + " CONCAT(tres_usage_in_tot, ',1101=150,1102=2147483648') WHERE id_job = "
            + job.id);
    String id = Long.toString(job.id);

    Run report = site.jobstats(id);
    Run list = site.jobstats("list", "--jobs", id, "--format=json");
    Run check = site.jobstats("check");

    assertThat(report.checked())
        .containsPattern("CPU utilization .* 50%]")
        .containsPattern("CPU memory usage .* 25%]")
        .containsPattern("GPU utilization .* 75%]")
        .contains("2GB")
        .doesNotContain("Prometheus", "no summary");
    assertThat(list.checked()).contains("\"cpu_efficiency\":50.0", "\"memory_efficiency\":25.0");
    assertThat(check.checked().lines()).allMatch(line -> line.startsWith("pass "));
    assertThat(report.err() + list.err() + check.err()).isEmpty();
    try (Surfaces surfaces = new Surfaces(lab, site)) {
      assertThat(surfaces.agreedOn(job.id)).containsEntry("cpu", "50").containsEntry("gpu", "75");
    }
    assertThat(unwanted.queries()).isZero();
  }
}
