package jobstats.lab.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import jobstats.lab.cluster.JobRow;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.metrics.RemoteWrite;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** {@code jobstats setup} without systemd. The virtual machine's test has that. */
class SetupIT {
  @AutoClose private static final Lab LAB = Lab.start();

  @Test
  void setsASiteUpOnceAndKeepsItsOwnEpilog() throws IOException {
    LAB.awaitEnd(LAB.submit("true"));
    Path called = LAB.directory().resolve("called");
    Files.writeString(
        Path.of(LAB.variable("LAB_EPILOG")), "#!/bin/sh\necho $SLURM_JOB_ID >>" + called + "\n");
    Path slurmConf = Path.of(LAB.variable("SLURM_CONF"));
    String before = Files.readString(slurmConf);
    Site site = LAB.install("fresh");
    Files.writeString(
        site.configFile(),
        "# The site’s own\nepilog: {spool_dir: "
            + site.spool()
            + "}\nprometheus:\n  exporters: []  # for now\n");
    try (MetricsServer prometheus = MetricsServer.start()) {
      long now = System.currentTimeMillis();
      try (RemoteWrite out = prometheus.writer()) {
        long[] times = {now - 40_000, now - 20_000, now};
        out.add(
            "up",
            Map.of("instance", "n1:9306", "cluster", "Lab One"),
            times,
            new double[] {1, 1, 1});
        out.add(
            "DCGM_FI_DEV_FB_USED", Map.of("instance", "n1:9400", "gpu", "0"), times, new double[3]);
      }
      String[] setup = {
        site.bin("jobstats").toString(),
        "setup",
        "--prometheus",
        prometheus.url().toString(),
        "--yes"
      };

      assertThat(LAB.run(Arrays.copyOf(setup, 4)).checked())
          .contains(
              "sampling_period: 20s",
              "[cgroup, dcgm]",
              "Lab One",
              "GRANT SELECT, UPDATE (admin_comment, mod_time)",
              "Nothing was changed")
          .containsPattern("By hand: .*\n +systemctl enable --now jobstats-ingest@lab.timer");
      assertThat(slurmConf).hasContent(before);

      assertThat(LAB.run(setup).checked())
          .containsPattern("pass +epilog")
          .containsPattern("pass +database +jobstats@")
          .doesNotContain("fault ");
      long id = LAB.submit("true");
      assertThat(LAB.awaitComments(id)).map(JobRow::comment).containsExactly("JS1:Short");
      assertThat(called).content().contains(Long.toString(id));
      assertThat(site.configFile()).content(UTF_8).contains("# The site’s own", "# for now");
      assertThat(LAB.run("sh", "-c", "cat " + slurmConf + ".before-jobstats-*").checked())
          .isEqualTo(before);

      String files =
          "cd " + LAB.directory() + "; find etc sites/fresh/etc -type f -printf '%p %T@\n'";
      String done = LAB.run("sh", "-c", files).checked();
      LAB.run(setup).checked();
      assertThat(LAB.run("sh", "-c", files).checked()).isEqualTo(done);
    }
  }
}
