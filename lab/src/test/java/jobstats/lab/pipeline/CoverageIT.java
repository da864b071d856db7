package jobstats.lab.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import jobstats.core.job.Job;
import jobstats.core.summary.Coverage;
import jobstats.core.summary.Measurement;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.synthetic.GpuForm;
import jobstats.lab.synthetic.Host;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(MetricsStore.class)
class CoverageIT {
  private static final long END = SharedServer.END.getEpochSecond();
  private static final long START = END - 600;
  private static final Host N1 = new Host("n1", 0, 0);
  private static final Host N2 = new Host("n2", 0, 0);
  private static final AtomicLong IDS = new AtomicLong();

  private final long id = IDS.incrementAndGet();
  private final MetricsServer server;

  CoverageIT(MetricsStore store) {
    server = store.server();
  }

  @ParameterizedTest
  @CsvSource({
    "0, true, true",
    "30, true, true",
    "60, true, false",
    "90, true, false",
    "120, false, false"
  })
  void theLastSampleOfTheSlowestNodeDecides(int secondsMissing, boolean complete, boolean last) {
    load(N1, START, END, 0);
    load(N2, START, END - secondsMissing, 0);

    Measurement.Measured measured = measure(0, N1, N2);

    assertThat(measured.coverage())
        .isEqualTo(new Coverage(complete ? 2 : 1, 0, complete, last, false, complete ? 1 : 0.85));
    assertThat(measured.summary().seen().incomplete()).isEqualTo(!complete);
    assertThat(measured.settled(SharedServer.END, Duration.ofMinutes(2))).isEqualTo(last);
    assertThat(measured.settled(SharedServer.END.plusSeconds(120), Duration.ofMinutes(2)))
        .isEqualTo(complete);
  }

  @Test
  void aNodeThatArrivesLateCompletesTheJob() {
    load(N1, START, END, 0);
    assertThat(measure(0, N1, N2).extent()).isEqualTo("1 of 2 nodes have samples near its end");

    load(N2, START, END, 0);
    assertThat(measure(0, N1, N2).coverage()).isEqualTo(new Coverage(2, 0, true, true, false, 1));
  }

  @Test
  void aMissingGpuLeavesTheJobIncomplete() {
    load(N1, START, END, 1);

    assertThat(measure(2, N1).coverage()).isEqualTo(new Coverage(1, 1, false, false, false, 1));
  }

  @Test
  void aHoleCountsAsUnseen() {
    load(N1, START, START + 120, 0);
    load(N1, END - 120, END, 0);

    assertThat(measure(0, N1).coverage())
        .isEqualTo(new Coverage(1, 0, true, true, false, 1 - 330 / 600.0));
  }

  @Test
  void aLeftoverCgroupOnAnotherNodeIsLeftOut() {
    load(N1, START, END, 0);
    load(N2, START, END, 0);

    assertThat(measure(0, N1).summary().nodes()).containsOnlyKeys("n1");
  }

  @Test
  void aLeftoverCgroupDoesNotStandInForAMissingNode() {
    load(N1, START, END, 0);
    load(new Host("n3", 0, 0), START, END, 0);

    assertThat(measure(0, N1, N2).coverage().reachesEnd()).isFalse();
  }

  private void load(Host host, long start, long end, int gpus) {
    JobMix.of(new SyntheticJob("coverage", id, start, end, List.of(host), 1, gpus, id))
        .load(server, GpuForm.LABEL);
  }

  private Measurement.Measured measure(int gpusPerNode, Host... hosts) {
    Job job =
        new SyntheticJob("coverage", id, START, END, List.of(hosts), 1, gpusPerNode, id).job();
    return Pipelines.measured(Pipelines.at(server.url()).measure(List.of(job)).getFirst());
  }

  @Test
  void nodesThatAreScrapedUnderOtherNamesStillCount() {
    load(new Host("rack1-a", 0, 0), START, END, 0);
    load(new Host("rack1-b", 0, 0), START, END, 0);

    assertThat(measure(0, N1, N2).coverage()).isEqualTo(new Coverage(2, 0, true, true, false, 1));
  }
}
