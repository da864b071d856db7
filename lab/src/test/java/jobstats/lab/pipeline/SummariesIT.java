package jobstats.lab.pipeline;

import static jobstats.lab.pipeline.Pipelines.assertTrueSummaries;
import static jobstats.lab.pipeline.SharedServer.END;
import static jobstats.lab.pipeline.SharedServer.MIXED;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jobstats.core.job.Job;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.core.pipeline.Pipeline;
import jobstats.core.summary.Summary;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.metrics.RemoteWrite;
import jobstats.lab.synthetic.GpuForm;
import jobstats.lab.synthetic.Host;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@EnumSource(MetricsStore.class)
class SummariesIT {
  private static final long START = END.getEpochSecond() - 3600;

  private final MetricsServer server;
  private final Pipeline pipeline;

  SummariesIT(MetricsStore store) {
    server = store.server();
    pipeline = Pipelines.at(server.url());
  }

  @Test
  void aBatchEqualsItsTrueSummaries() {
    assertTrueSummaries(pipeline, MIXED);
  }

  @Test
  void soDoesEachJobAlone() {
    MIXED.jobs().stream().limit(30).forEach(job -> assertTrueSummaries(pipeline, JobMix.of(job)));
  }

  @Test
  void gpusWithoutAJobLabelAreFoundByTheirOwner() {
    JobMix legacy = JobMix.mixed("legacy", 1, 150, END, 2);
    legacy.load(server, GpuForm.LEGACY);

    assertTrueSummaries(Pipelines.at(server.url(), "exporters: [cgroup, nvidia-legacy]"), legacy);
  }

  @Test
  void clustersWithTheSameIdsAndNodesStayApart() {
    JobMix twin = JobMix.mixed("twin", 100_000, 40, END, 3);
    twin.load(server, GpuForm.LABEL);

    assertTrueSummaries(
        pipeline, new JobMix(Stream.concat(twin.jobs().stream(), MIXED.jobs().stream()).toList()));
  }

  @Test
  void eachAttemptOfARequeuedJobHasItsOwnWindow() {
    List<Host> node = List.of(Host.named("n1"));
    JobMix attempts =
        JobMix.of(
            new SyntheticJob("requeue", 7, START, START + 900, node, 32, 2, 1),
            new SyntheticJob("requeue", 7, START + 901, START + 1200, node, 1, 1, 2),
            new SyntheticJob(
                "requeue", 7, START + 1201, START + 2000, List.of(Host.named("n2")), 8, 0, 3));
    attempts.load(server, GpuForm.LABEL);

    assertTrueSummaries(pipeline, attempts);
    attempts.jobs().forEach(attempt -> assertTrueSummaries(pipeline, JobMix.of(attempt)));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 37, 120})
  void aPeakOfOneSampleIsFoundAndOneJustOutsideIsNot(int index) {
    long[] times =
        LongStream.concat(
                LongStream.of(START * 1000 - 1, (START + 3600) * 1000 + 1),
                LongStream.rangeClosed(0, 120).map(i -> (START + 30 * i) * 1000))
            .sorted()
            .toArray();
    double[] bytes = new double[times.length];
    Arrays.fill(bytes, 1e9);
    bytes[index + 1] = 3e9;
    bytes[0] = 4e9;
    bytes[bytes.length - 1] = 4e9;
    try (RemoteWrite out = server.writer()) {
      out.add(
          "cgroup_memory_rss_bytes",
          Map.of("cluster", "peak", "instance", "n1:9306", "jobid", "1" + index),
          times,
          bytes);
    }
    Job job =
        new SyntheticJob(
                "peak",
                Long.parseLong("1" + index),
                START,
                START + 3600,
                List.of(Host.named("n1")),
                1,
                0,
                0)
            .job();

    Summary summary = Pipelines.measured(pipeline.measure(List.of(job)).getFirst()).summary();

    assertThat(summary.nodes().get("n1").usedMemory()).hasValue(3e9);
  }

  @Test
  void commentsAreShortNoneOrTheSummary() {
    SyntheticJob known = MIXED.jobs().getFirst();
    Job brief = new SyntheticJob("lab", 1, START, START + 59, known.hosts(), 1, 0, 0).job();
    Job unseen = new SyntheticJob("lab", 2, START, START + 60, known.hosts(), 1, 0, 0).job();

    List<Js1> comments = pipeline.comments(pipeline.measure(List.of(brief, unseen, known.job())));

    assertThat(comments).startsWith(Js1.SHORT, Js1.NONE).hasSize(3);
    assertThat(SummaryJson.read(comments.getLast().document()))
        .usingRecursiveComparison()
        .withEqualsForType(
            (a, b) -> Math.abs(a.orElse(-1) - b.orElse(-1)) < 0.051, OptionalDouble.class)
        .withEqualsForType((a, b) -> Math.abs(a - b) <= 0.5, Double.class)
        .isEqualTo(known.truth());
  }
}
