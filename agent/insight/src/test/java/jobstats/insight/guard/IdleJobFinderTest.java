package jobstats.insight.guard;

import static jobstats.insight.guard.SteadySeries.NOW;
import static jobstats.insight.guard.SteadySeries.START;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jobstats.core.config.Config;
import jobstats.core.series.NodeMetric;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which GPUs count against a job. */
class IdleJobFinderTest {
  private final Config site = MadeGpus.site("prometheus: {exporters: [nvidia, dcgm, amd]}");
  private final SteadySeries server = new SteadySeries(site.prometheus());

  @ParameterizedTest
  @CsvSource({
    "all, 0, 0 0 0 0, 0",
    "any, 0, 0 0 0 0, 0",
    "all, 1, 0 0 90 0, 0",
    "any, 1, 0 0 90 0, 0",
    "all, 1, 0 0 0 0, 1",
    "any, 1, 0 0 0 0, 1",
    "any, 2, 90 0 0 90, 0",
    "any, 2, 90 0 0 0, 1",
    "all, 2, 90 0 0 0, 0",
    "any, 4, 90 0 0 90, 2",
    "any, 1, 0 0 0, 0"
  })
  void ofFourGpusOnlyThoseAskedForCount(String mode, int asked, String loads, int idle) {
    server.loads(Stream.of(loads.split(" ", -1)).mapToDouble(Double::parseDouble).toArray());

    assertThat(idleGpus("idle_gpus: " + mode, 4, asked)).isEqualTo(idle);
  }

  @ParameterizedTest
  @CsvSource({
    "idle_gpus: all, 0.9, 0, 0", "idle_gpus: any, 0.9, 0, 0", "idle_load: 50, 0.01, 0, 0",
    "idle_gpus: all, 0.9, 1800, 0", "idle_gpus: all, 0.9, 4000, 2", "idle_gpus: all, 0, 0, 2"
  })
  void aProcessOnAnotherBusyGpuIsWork(String keys, double load, long secondsAgo, int idle) {
    server.loads(0, 0).add(NodeMetric.OTHER_GPU_LOAD, Map.of("gpu", "3"), load, NOW - secondsAgo);

    assertThat(idleGpus(keys, 2, 2)).isEqualTo(idle);
  }

  @ParameterizedTest
  @ValueSource(strings = {"DCGM_FI_DEV_ENC_UTIL", "DCGM_FI_DEV_DEC_UTIL"})
  void videoIsWorkOfItsGpu(String metric) {
    for (String gpu : List.of("0", "1")) {
      server.add("DCGM_FI_DEV_GPU_UTIL", Map.of("gpu", gpu), 0, NOW);
      server.add(metric, Map.of("gpu", gpu), gpu.equals("0") ? 0 : 40, NOW);
    }

    assertThat(idleGpus("idle_gpus: all", 2, 2)).isZero();
    assertThat(idleGpus("idle_gpus: any", 2, 2)).isOne();
  }

  @Test
  void oneBusyVideoEngineAmongSeveralIsWork() {
    server.add("gpu_gfx_activity", Map.of("gpu_id", "0"), 0, NOW);
    server.add("gpu_vcn_activity", Map.of("gpu_id", "0", "vcn_index", "0"), 0, NOW);
    assertThat(idleGpus("idle_gpus: all", 1, 1)).isOne();

    server.add("gpu_vcn_activity", Map.of("gpu_id", "0", "vcn_index", "1"), 30, NOW);
    assertThat(idleGpus("idle_gpus: all", 1, 1)).isZero();
  }

  @Test
  void videoOfAnExporterWithOtherNumbersMayBeAnyGpus() {
    server.loads(90, 0).add("DCGM_FI_DEV_DEC_UTIL", Map.of("gpu", "0"), 40, NOW);

    assertThat(idleGpus("idle_gpus: any", 2, 2)).isZero();
  }

  @Test
  void anIdleVideoEngineSaysNothingOfTheLoad() {
    server.add("DCGM_FI_DEV_DEC_UTIL", Map.of("gpu", "0"), 0, NOW);

    assertThat(idleGpus("idle_gpus: all", 1, 1)).isZero();
  }

  /** Those that a warning would count; 0 if there is none. */
  private int idleGpus(String keys, int held, int asked) {
    GuardConfig guard =
        GuardConfig.of(
            MadeGpus.site("guard: {policies: [{name: a, warn_after: 1h, " + keys + "}]}"));
    List<CoveredJob> jobs =
        CoveredJob.of(
                MadeGpus.attempt("7", START, NOW, 0, held, ""),
                new JobRequest(asked, false, ""),
                guard,
                site.prometheus())
            .stream()
            .toList();
    List<Action> warnings =
        IdleJobFinder.review(
                jobs, new GuardDecisions(Map.of()), new Moment(NOW * 1000, 0), guard, server)
            .due()
            .warnings();
    assertThat(warnings).allMatch(warning -> warning.idleGpus() > 0);
    return warnings.stream().mapToInt(Action::idleGpus).sum();
  }
}
