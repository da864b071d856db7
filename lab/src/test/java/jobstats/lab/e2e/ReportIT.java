package jobstats.lab.e2e;

import static jobstats.lab.e2e.SharedLab.comment;
import static jobstats.lab.e2e.SharedLab.lab;
import static jobstats.lab.e2e.SharedLab.pastJob;
import static jobstats.lab.e2e.SharedLab.prometheus;
import static jobstats.lab.e2e.SharedLab.set;
import static jobstats.lab.e2e.SharedLab.siteForPastJobs;
import static jobstats.lab.e2e.SharedLab.soon;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Map;
import jobstats.core.js1.SummaryJson;
import jobstats.lab.cluster.FreePorts;
import jobstats.lab.cluster.MonitoredLab;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.synthetic.SyntheticJob;
import jobstats.lab.truth.Numbers;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code jobstats ID} and its options. */
@Execution(ExecutionMode.CONCURRENT)
class ReportIT {
  private static final String STORED =
      Comments.pack(
          """
          {"nodes":{"n2":{"total_memory":8000000000,"used_memory":1234,"total_time":200.0,"cpus":2,\
          "gpu_utilization":{"1":98.6,"0":0}}},"total_time":120,"gpus":2,"later":"addition"}\
          """);
  private static final String PRINTED =
      """
      {
          "gpus": 2,
          "nodes": {
              "n2": {
                  "cpus": 2,
                  "gpu_utilization": {
                      "0": 0,
                      "1": 98.6
                  },
                  "total_memory": 8000000000,
                  "total_time": 200.0,
                  "used_memory": 1234
              }
          },
          "total_time": 120
      }
      """;

  @AutoClose private final Site site = siteForPastJobs();
  private final SyntheticJob job = pastJob();
  private final String id = Long.toString(job.id());

  @Test
  void printsAStoredSummaryByteForByteWithoutAnyConfiguration() throws IOException {
    set(job.id(), "admin_comment", STORED);
    Files.delete(site.configFile());

    Run run = lab().run(site.bin("jobstats").toString(), id, "-j");
    assertThat(run.checked()).isEqualTo(PRINTED);
    assertThat(run.err()).isEmpty();
  }

  @Test
  void base64IsThePayloadAsStored() {
    set(job.id(), "admin_comment", STORED);

    assertThat("JS1:" + site.jobstats(id, "-b").checked()).isEqualTo(STORED + "\n");
  }

  @Test
  void forceMeasuresAgainAndStoresNothing() {
    set(job.id(), "admin_comment", STORED);

    Comments.assertSummarises("JS1:" + site.jobstats(id, "-b", "-f").checked().strip(), job);
    assertThat(comment(job.id())).isEqualTo(STORED);
  }

  @Test
  void measuresAJobWithoutASummaryAndDebugsOnStandardError() {
    Run run = site.jobstats(id, "-j", "-d", "-S");

    assertPrintsTruth(run);
    assertThat(run.err()).contains("cgroup_");
  }

  @Test
  void measuresARunningJob() {
    site.configure(prometheus().url(), MonitoredLab.SAMPLING_PERIOD);
    long running = lab().submit("sleep 300", "--nodelist=n2", "-c3");
    try {
      long start = lab().awaitStart(running).start();
      soon().until(() -> Instant.now().getEpochSecond() > start + 5);

      Map<String, Double> figures =
          Comments.figures(site.jobstats(Long.toString(running), "-j").checked());
      // Slurm gives whole cores, of two threads each.
      assertThat(figures).containsEntry("nodes/n2/cpus", 4.0);
      assertThat(figures.get("total_time"))
          .isBetween(5.0, (double) (Instant.now().getEpochSecond() - start));
      assertThat(comment(running)).isEmpty();
    } finally {
      lab().run("scancel", Long.toString(running));
    }
  }

  @Test
  void clusterOptionChoosesTheCluster() {
    set(job.id(), "admin_comment", STORED);

    assertThat(site.jobstats("-c", lab().cluster(), id, "-j").checked()).isEqualTo(PRINTED);
    assertFails(site.jobstats("-c", "elsewhere", id, "-j"), "elsewhere");
  }

  @Test
  void anUnknownJobFailsButTheOthersArePrinted() {
    set(job.id(), "admin_comment", STORED);

    Run run = site.jobstats("987654", id, "-j");
    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.out()).isEqualTo(PRINTED);
    assertThat(run.err()).contains("987654");
  }

  @Test
  void aCorruptSummaryIsAnError() {
    set(job.id(), "admin_comment", STORED.substring(0, 44));

    assertFails(site.jobstats(id, "-j"), "corrupt");
  }

  @Test
  void prometheusBeingDownIsAnError() {
    site.set("prometheus.url", "http://127.0.0.1:" + FreePorts.block(1));

    assertFails(site.jobstats(id, "-j"), "prometheus.url");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a|b",
        "two\nlines",
        "x\n%1$s|%1$s|lab|1|2|COMPLETED|JS1:None|n1\n%1$s",
        "\u001b[31m\u001f\u001e"
      })
  void aJobsNameIsOnlyText(String name) {
    set(job.id(), "admin_comment", STORED);
    set(job.id(), "job_name", name.formatted(id));

    assertThat(site.jobstats(id, "-j").checked()).isEqualTo(PRINTED);
    assertPrintsTruth(site.jobstats(id, "-j", "-f"));
  }

  @Test
  void aUsersSacctSettingsChangeNothing() {
    set(job.id(), "admin_comment", STORED);

    assertThat(
            lab()
                .run(
                    "env",
                    "SACCT_FORMAT=jobname",
                    "SLURM_TIME_FORMAT=relative",
                    site.bin("jobstats").toString(),
                    id,
                    "-j")
                .checked())
        .isEqualTo(PRINTED);
  }

  @Test
  void wrongUseExitsWith2AndHelpHasExamples() {
    assertThat(site.jobstats("--no-such-option").exit()).isEqualTo(2);
    assertThat(site.jobstats("12;3", "-j").exit()).isEqualTo(2);
    assertThat(site.jobstats("--help").checked()).containsIgnoringCase("examples");
  }

  private static void assertFails(Run run, String cause) {
    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains(cause).doesNotContain("\tat ");
  }

  private void assertPrintsTruth(Run run) {
    assertThat(Comments.figures(run.checked()))
        .isEqualTo(Numbers.of(SummaryJson.classicKeys(SummaryJson.write(job.truth()))));
  }
}
