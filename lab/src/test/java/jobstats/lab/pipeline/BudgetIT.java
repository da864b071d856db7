package jobstats.lab.pipeline;

import static jobstats.lab.pipeline.Pipelines.assertTrueSummaries;
import static jobstats.lab.pipeline.SharedServer.END;
import static jobstats.lab.pipeline.SharedServer.MIXED;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import jobstats.lab.metrics.FaultyServer;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.synthetic.GpuForm;
import jobstats.lab.synthetic.Host;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@EnumSource(MetricsStore.class)
class BudgetIT {
  private final MetricsServer server;
  private final FaultyServer proxy;
  private final MetricsStore store;

  BudgetIT(MetricsStore store) {
    server = store.server();
    proxy = FaultyServer.proxying(server.url());
    this.store = store;
  }

  @AfterEach
  void closeProxy() {
    proxy.close();
  }

  @Test
  void aBatchCostsOneQueryForEachExporterAndOneForExactValues() {
    assertTrueSummaries(Pipelines.at(proxy.url()), MIXED);

    assertThat(proxy.queries()).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aSmallBudgetGivesTheSameSummariesFromSmallAnswers(int concurrent) {
    assertTrueSummaries(
        Pipelines.at(proxy.url(), "sample_budget: 300", "max_concurrent: " + concurrent),
        SharedServer.firstJobs(30));

    assertThat(proxy.queries()).isGreaterThan(30);
    assertThat(proxy.largestAnswer()).isLessThan(25_000);
    assertThat(proxy.mostAtOnce()).isBetween(1, concurrent);
  }

  @Test
  void slicesLoseNoSampleOfAGpuThatIsFoundByItsOwner() {
    JobMix legacy = JobMix.mixed("sliced", 1, 30, END, 4);
    legacy.load(server, GpuForm.LEGACY);

    assertTrueSummaries(
        Pipelines.at(server.url(), "exporters: [cgroup, nvidia-legacy]", "sample_budget: 300"),
        legacy);
  }

  @Test
  void whatTheServerRefusesAsTooLargeIsHalved() {
    JobMix workload = JobMix.mixed("lab", 1, 60, END, 5);
    assertThat(workload.jobs())
        .as("a job that must be halved by time")
        .anyMatch(job -> job.hosts().size() * (job.end() - job.start()) / 30 * 5 > 1000);
    try (MetricsServer strict = MetricsServer.start(store.limitedTo(1000))) {
      workload.load(strict, GpuForm.LABEL);

      assertTrueSummaries(Pipelines.at(strict.url()), workload);
    }
  }

  @Test
  void samplesDenserThanConfiguredAreHalvedToo() {
    long end = END.getEpochSecond();
    JobMix wide =
        JobMix.of(
            new SyntheticJob(
                "dense",
                1,
                end - 7200,
                end,
                IntStream.range(0, 20).mapToObj(i -> Host.named("n" + i)).toList(),
                4,
                0,
                6));
    wide.load(server, GpuForm.LABEL);

    assertTrueSummaries(
        Pipelines.at(proxy.url(), "sampling_period: 10m", "sample_budget: 2000"), wide);
    assertThat(proxy.queries()).isGreaterThan(2);
  }
}
