package jobstats.lab.pipeline;

import static jobstats.lab.pipeline.Pipelines.assertTrueSummaries;
import static jobstats.lab.pipeline.SharedServer.END;
import static jobstats.lab.pipeline.SharedServer.MIXED;
import static jobstats.lab.pipeline.SharedServer.SERVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Comparator;
import java.util.List;
import jobstats.core.job.Job;
import jobstats.core.pipeline.Pipeline;
import jobstats.core.summary.Measurement;
import jobstats.lab.metrics.Fault;
import jobstats.lab.metrics.FaultyServer;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.synthetic.GpuForm;
import jobstats.lab.synthetic.JobMix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class FaultsIT {
  @ParameterizedTest
  @CsvSource({
    "HANG, prometheus.timeout",
    "TOO_MANY_SAMPLES, too many samples",
    "TOO_MANY_REQUESTS, HTTP 429",
    "SERVER_ERROR, the disk is gone",
    "BAD_GATEWAY, HTTP 502: Bad Gateway",
    "HTML, not a query's result",
    "CUT_OFF, broke off",
    "PARTIAL, a store is down",
    "NONSENSE, not a query's result"
  })
  void aFaultLeavesNothingToStoreAndNamesItsCause(Fault fault, String cause) {
    try (FaultyServer server = FaultyServer.failing(fault)) {
      Pipeline pipeline =
          Pipelines.at(server.url(), "timeout: " + (fault == Fault.HANG ? "1s" : "30s"));

      List<Measurement> measurements = pipeline.measure(MIXED.accounted());

      assertThat(measurements).hasSameSizeAs(MIXED.jobs()).allSatisfy(m -> assertFailed(m, cause));
      assertThatThrownBy(() -> pipeline.comments(measurements))
          .hasMessageContaining(server.url().toString());
      assertThat(server.queries())
          .as("queries to a failing server")
          .isLessThanOrEqualTo(fault == Fault.TOO_MANY_SAMPLES ? 62 : 6);
    }
  }

  @Test
  void aJobWhoseGpuQueryFailsGetsNoSummaryOfItsCpusAlone() {
    try (FaultyServer proxy = FaultyServer.proxying(SERVER.url())) {
      proxy.failWhen(form -> form.contains("nvidia"), Fault.HTML);

      List<Measurement> measurements =
          Pipelines.at(proxy.url(), "max_concurrent: 1").measure(MIXED.accounted());

      assertThat(measurements)
          .allMatch(m -> m instanceof Measurement.Failed == m.job().allocation().usesGpu());
    }
  }

  @Test
  void oneFailedSliceFailsItsJob() {
    Job longest = MIXED.accounted().stream().max(Comparator.comparingLong(Job::span)).orElseThrow();
    try (FaultyServer proxy = FaultyServer.proxying(SERVER.url())) {
      proxy.failWhen(_ -> proxy.queries() == 3, Fault.NONSENSE);

      assertFailed(
          Pipelines.at(proxy.url(), "sample_budget: 100").measure(List.of(longest)).getFirst(),
          "not a query's result");
    }
  }

  @ParameterizedTest
  @EnumSource(
      names = {"TOO_MANY_SAMPLES", "TOO_MANY_REQUESTS", "BAD_GATEWAY", "CUT_OFF", "PARTIAL"})
  void aPassingFaultIsOvercome(Fault fault) {
    try (FaultyServer proxy = FaultyServer.proxying(SERVER.url())) {
      proxy.failWhen(_ -> proxy.queries() == 1, fault);

      assertTrueSummaries(
          Pipelines.at(proxy.url(), "max_concurrent: 1"), SharedServer.firstJobs(20));
      assertThat(proxy.queries()).isGreaterThan(2);
    }
  }

  @Test
  void aJobThatIsAlwaysRefusedLeavesTheOthersBe() {
    Job refused = MIXED.accounted().stream().max(Comparator.comparingLong(Job::span)).orElseThrow();
    try (FaultyServer proxy = FaultyServer.proxying(SERVER.url())) {
      proxy.failWhen(form -> form.contains(refused.label()), Fault.TOO_MANY_SAMPLES);

      List<Measurement> measurements = Pipelines.at(proxy.url()).measure(MIXED.accounted());

      assertThat(measurements)
          .filteredOn(m -> !(m instanceof Measurement.Measured))
          .extracting(Measurement::job)
          .containsExactly(refused);
    }
  }

  @Test
  void aServerThatCrashedIsUnreachableAndThenGivesTheSameSummaries() {
    JobMix workload = JobMix.mixed("lab", 1, 10, END, 7);
    try (MetricsServer server = MetricsServer.start()) {
      workload.load(server, GpuForm.LABEL);
      Pipeline pipeline = Pipelines.at(server.url());
      assertTrueSummaries(pipeline, workload);

      server.kill();
      assertThat(pipeline.measure(workload.accounted()))
          .allSatisfy(m -> assertFailed(m, "is unreachable"));

      server.restart();
      assertTrueSummaries(pipeline, workload);
    }
  }

  private static void assertFailed(Measurement measurement, String cause) {
    assertThat(measurement)
        .isInstanceOfSatisfying(
            Measurement.Failed.class,
            failed -> assertThat(failed.cause()).hasMessageContaining(cause));
  }
}
