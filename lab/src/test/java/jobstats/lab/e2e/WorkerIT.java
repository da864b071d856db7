package jobstats.lab.e2e;

import static jobstats.lab.e2e.SharedLab.awaitComment;
import static jobstats.lab.e2e.SharedLab.awaitLog;
import static jobstats.lab.e2e.SharedLab.comment;
import static jobstats.lab.e2e.SharedLab.exporter;
import static jobstats.lab.e2e.SharedLab.lab;
import static jobstats.lab.e2e.SharedLab.pastJob;
import static jobstats.lab.e2e.SharedLab.pastJobs;
import static jobstats.lab.e2e.SharedLab.prometheus;
import static jobstats.lab.e2e.SharedLab.siteForPastJobs;
import static jobstats.lab.e2e.SharedLab.soon;
import static jobstats.lab.e2e.SharedLab.submit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import jobstats.lab.cluster.Daemon;
import jobstats.lab.cluster.JobRow;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.MonitoredLab;
import jobstats.lab.cluster.Proc;
import jobstats.lab.cluster.Sample;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.Fault;
import jobstats.lab.metrics.FaultyServer;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.metrics.RemoteWrite;
import jobstats.lab.synthetic.SyntheticJob;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The worker as a guest on the controller. */
@Execution(ExecutionMode.CONCURRENT)
class WorkerIT {
  @AutoClose private final Site site = siteForPastJobs();
  @AutoClose private final FaultyServer proxy = FaultyServer.proxying(prometheus().url());

  @Test
  void startedBySlurmItIsNicedAndEndsOnSigtermWhilePrometheusHangs() {
    try (Lab own = Lab.start()) {
      proxy.fail(Fault.HANG);
      Site direct =
          own.install("direct")
              .configure(proxy.url(), Duration.ofSeconds(1))
              .set("prometheus.timeout", "10m")
              .asEpilog();

      // The job leaves the queue although its worker hangs.
      own.awaitEnd(own.submit("sleep 3"));
      soon().until(() -> proxy.queries() > 0);

      assertThat(direct.workers()).hasSize(1);
      ProcessHandle worker = direct.workers().getFirst();
      Proc process = Proc.of(worker.pid()).orElseThrow();
      assertThat(process.nice())
          .isGreaterThan(Proc.of(ProcessHandle.current().pid()).orElseThrow().nice());
      assertThat(process.session()).isEqualTo(worker.pid());
      worker.destroy();
      await()
          .atMost(Duration.ofSeconds(2))
          .pollInSameThread()
          .until(() -> Proc.of(worker.pid()).isEmpty());
    }
  }

  @Test
  void storesOnceTheDatabaseIsBack() {
    try (Lab own = Lab.start()) {
      Site direct = own.install("direct").configure(proxy.url(), Duration.ofMinutes(1));
      long id = own.submit("true");
      own.awaitEnd(id);
      own.stop(Daemon.MARIADB);

      direct.epilog(id).checked();
      awaitLog(direct, "database.*refused");
      own.start(Daemon.MARIADB);

      assertThat(own.awaitComments(id)).extracting(JobRow::comment).containsExactly("JS1:Short");
    }
  }

  @Test
  void exitsWhenIdleAndIsStartedAgain() {
    for (SyntheticJob job : pastJobs(2, 1, 0)) {
      site.epilog(job.id()).checked();
      Comments.assertSummarises(awaitComment(job.id()), job);
      soon().until(() -> site.workers().isEmpty());
    }
  }

  @Test
  void handsItsJobsOverToAFreshWorker() {
    SyntheticJob job = pastJob();
    proxy.fail(Fault.SERVER_ERROR);
    site.set("prometheus.url", proxy.url()).set("epilog.hand_over", "2s");
    site.epilog(job.id()).checked();

    ProcessHandle first = soon().until(site::workers, workers -> !workers.isEmpty()).getFirst();
    soon().until(site::workers, workers -> !workers.isEmpty() && !workers.contains(first));
    proxy.heal();

    Comments.assertSummarises(awaitComment(job.id()), job);
  }

  @Test
  void theNextWorkerTakesOverFromAKilledOne() {
    List<SyntheticJob> jobs = pastJobs(2, 1, 0);
    proxy.fail(Fault.HANG);
    site.set("prometheus.url", proxy.url());
    site.epilog(jobs.getFirst().id()).checked();
    soon().until(() -> proxy.queries() > 0);
    ProcessHandle worker = site.workers().getFirst();
    worker.destroyForcibly();
    soon().until(() -> Proc.of(worker.pid()).isEmpty());

    proxy.heal();
    site.epilog(jobs.getLast().id()).checked();

    jobs.forEach(job -> Comments.assertSummarises(awaitComment(job.id()), job));
  }

  @Test
  void runsAsAService() throws IOException, InterruptedException {
    site.set("epilog.start_worker", false);
    List<SyntheticJob> jobs = pastJobs(2, 1, 0);
    site.epilog(jobs.getFirst().id()).checked();
    assertThat(site.workers()).isEmpty();

    Process service =
        new ProcessBuilder(site.bin("jobstats").toString(), "worker", "--stay")
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    awaitComment(jobs.getFirst().id());
    assertThat(service.waitFor(Duration.ofSeconds(8))).as("it has exited when idle").isFalse();
    site.epilog(jobs.getLast().id()).checked();

    jobs.forEach(job -> Comments.assertSummarises(awaitComment(job.id()), job));
    service.destroy();
    assertThat(service.waitFor(Duration.ofSeconds(2))).isTrue();
  }

  @Test
  void keepsItsSpoolPrivate() throws IOException {
    site.set("epilog.start_worker", false).epilog(pastJob().id()).checked();

    try (Stream<Path> entries = Files.list(site.spool())) {
      assertThat(entries)
          .singleElement()
          .satisfies(
              entry ->
                  assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(entry)))
                      .isEqualTo("rw-------"));
    }
  }

  @Test
  void waitsForLateMetrics() {
    metricsArriveAfter(Duration.ofSeconds(6));
  }

  @Test
  @Tag("full")
  void waitsForMetricsThatAreAMinuteLate() {
    metricsArriveAfter(Duration.ofSeconds(60));
  }

  /** The site's own Prometheus has a real job's first scrape in time, and the others late. */
  private void metricsArriveAfter(Duration delay) {
    try (MetricsServer late = MetricsServer.start()) {
      site.configure(late.url(), MonitoredLab.SAMPLING_PERIOD);
      long id = submit(site, "sleep 12");
      JobRow started = lab().awaitStart(id);
      List<Sample> early =
          soon()
              .until(
                  () ->
                      exporter()
                          .served(
                              new JobRow(
                                  started.index(), id, started.start(), started.start() + 4, "")),
                  samples -> !samples.isEmpty());
      push(late, early);

      JobRow row = lab().awaitEnd(id).getFirst();
      await()
          .during(delay)
          .atMost(delay.plusMinutes(1))
          .pollInterval(Duration.ofSeconds(1))
          .until(() -> comment(id).isEmpty());
      List<Sample> all = exporter().served(row);
      push(late, all.subList(early.size(), all.size()));

      Comments.assertSummarises(lab().awaitComments(id).getFirst(), all);
    }
  }

  private static void push(MetricsServer server, List<Sample> samples) {
    try (RemoteWrite out = server.writer()) {
      samples.forEach(
          sample ->
              out.add(
                  sample.metric(),
                  sample.labels(lab().cluster()),
                  new long[] {sample.time()},
                  new double[] {sample.value()}));
    }
  }
}
