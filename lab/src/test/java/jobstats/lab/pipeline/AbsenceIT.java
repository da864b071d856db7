package jobstats.lab.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import jobstats.core.prometheus.Absence;
import jobstats.lab.metrics.Fault;
import jobstats.lab.metrics.FaultyServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Each test has a month of its own, years before the other tests' samples. */
@ParameterizedClass
@EnumSource(MetricsStore.class)
class AbsenceIT {
  private static final AtomicInteger MONTHS = new AtomicInteger();
  private static final int DAY = 86_400;

  private final Instant start =
      SharedServer.END.minus(Duration.ofDays(1200 - 30L * MONTHS.incrementAndGet()));
  private final Scene scene;

  AbsenceIT(MetricsStore store) {
    scene = new Scene(store, start);
  }

  @Test
  void aJobFromBeforeAllDataHasExpired() {
    scene.addFrom(2 * DAY - 120, "up", 1);
    assertSays("expired");
  }

  @Test
  void aSilenceAfterOlderDataIsAnOutage() {
    scene.addFrom(-DAY, "up", 1).addFrom(2 * DAY - 120, "up", 1);
    assertSays("Prometheus was probably down");
  }

  @ParameterizedTest
  @CsvSource({
    "up, 0, n1:9306 was down",
    "up, 1, no exporter there reported this job",
    "up instance=n10:9306, 1, no scrape target on n1"
  })
  void aJobAmongOtherDataWasNeverScraped(String series, int value, String why) {
    scene.add(series, value);
    assertSays(why);
  }

  @ParameterizedTest
  @CsvSource({
    "9306, 1, 0, n1:9306 was up",
    "9306, 0, 1, n1:9306 was down",
    "9306, 0, 0, n1:9306 was down",
    "7000, 1, 0, no exporter there reported this job"
  })
  void theGpuExporterIsNotBlamedForTheCpuExporter(int port, int cpuIsUp, int gpuIsUp, String why) {
    scene.add("up instance=n1:" + port, cpuIsUp).add("up instance=n1:1445", gpuIsUp);

    assertSays(why);
  }

  @Test
  void aCpuExporterOnAnotherPortIsKnownByWhatItServed() {
    scene
        .add("up instance=n1:7000", 0)
        .add("up instance=n1:9100", 1)
        .addFrom(-3600, "cgroup_cpu_total_seconds jobid=6 instance=n1:7000", 1);

    assertSays("n1:7000 was down");
  }

  @Test
  void anotherValueOfTheClusterLabelIsNamed() {
    scene.cgroup("jobid=7 cluster=ica100");
    assertSays("cluster_names to {" + scene.cluster() + ": \"ica100\"}");
  }

  @Test
  void soIsAMissingLabel() {
    scene.cgroup("jobid=7 cluster=");
    assertSays("no label cluster");
  }

  @Test
  void anotherClustersJobOfTheSameIdIsNotTakenForThisOne() {
    scene.cgroup("jobid=7 cluster=other instance=x9:9306").cgroup("jobid=8");
    assertSays("never scraped");
  }

  @ParameterizedTest
  @CsvSource({
    "ceems_compute_unit_cpus uuid=7, ceems",
    "nvidia_gpu_jobId minor_number=0, nvidia-legacy",
    "cgroup_cpus cgroup=/slurm/uid_1/job_7, treydock",
    "slurm_job_memory_rss slurmjobid=7, slurm-job-exporter"
  })
  void anExporterThatIsNotEnabledIsNamed(String series, String exporter) {
    scene.add(series, 7);
    assertSays(exporter + ", which is not enabled");
  }

  @Test
  void seriesThatNameNoNodeAreUnusable() {
    scene.cgroup("jobid=7 instance=");
    assertSays("prometheus.node_label");
  }

  @Test
  void aStoreWithNothingIsTheWrongOne() {
    assertSays("tenant");
  }

  @Test
  void aServerThatFailsIsNotTakenForAnEmptyOne() {
    try (FaultyServer server = FaultyServer.failing(Fault.HTML)) {
      assertThat(
              new Absence(Pipelines.prometheus(server.url())).of(scene.job("cpu=1", "n1"), start))
          .startsWith("Prometheus at " + server.url() + " answered");
    }
  }

  private void assertSays(String words) {
    assertThat(
            new Absence(scene.prometheus())
                .of(scene.job("cpu=1", "n1"), start.plusSeconds(2 * DAY)))
        .contains(words);
  }
}
