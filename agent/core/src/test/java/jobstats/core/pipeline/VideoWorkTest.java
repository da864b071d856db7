package jobstats.core.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import jobstats.core.config.Config;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.config.YamlFile;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.prometheus.Metrics;
import jobstats.core.series.Samples;
import jobstats.core.series.Series;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.IdleEnd;
import jobstats.core.summary.Measurement;
import jobstats.core.summary.Summary;
import org.junit.jupiter.api.Test;

/** A job of an hour on two GPUs, as DCGM's exporter reports them. */
class VideoWorkTest {
  private static final long START = 10_000;

  private final Map<String, Map<String, Long>> busyUntil = new HashMap<>();
  private final List<String> asked = new CopyOnWriteArrayList<>();

  @Test
  void aGpuThatStillEncodesHasNotStoodStill() {
    busyUntil.put("DCGM_FI_DEV_GPU_UTIL", Map.of("0", 600L, "1", 600L));
    assertThat(summary().idle().gpu()).hasValue(600);

    busyUntil.put("DCGM_FI_DEV_ENC_UTIL", Map.of("0", 0L, "1", 1800L));
    assertThat(summary().idle().gpu()).hasValue(1800);

    busyUntil.put("DCGM_FI_DEV_DEC_UTIL", Map.of("0", 3600L, "1", 0L));
    assertThat(summary().idle()).isEqualTo(IdleEnd.NONE);
  }

  @Test
  void videoCountsOnlyForItsOwnGpu() {
    busyUntil.put("DCGM_FI_DEV_GPU_UTIL", Map.of("0", 600L, "1", 3600L));
    busyUntil.put("DCGM_FI_DEV_ENC_UTIL", Map.of("0", 0L, "1", 3600L));
    GpuUsage stopped = firstGpu();
    assertThat(stopped.stoppedAfter()).hasValue(600);
    assertThat(stopped.utilization()).hasValue(80.0 / 6);

    busyUntil.put("DCGM_FI_DEV_ENC_UTIL", Map.of("0", 3600L, "1", 0L));
    assertThat(firstGpu().stoppedAfter()).isEmpty();
    assertThat(firstGpu().utilization()).hasValue(80);
  }

  @Test
  void aGpuThatOnlyTranscodesHasTheLoadOfItsVideoEngines() {
    busyUntil.put("DCGM_FI_DEV_GPU_UTIL", Map.of("0", 0L, "1", 0L));
    busyUntil.put("DCGM_FI_DEV_ENC_UTIL", Map.of("0", 1800L, "1", 0L));
    busyUntil.put("DCGM_FI_DEV_DEC_UTIL", Map.of("0", 2700L, "1", 0L));

    assertThat(summary().nodes().get("n1").gpus().values())
        .extracting(gpu -> gpu.utilization().orElseThrow())
        .containsExactlyInAnyOrder(60.0, 0.0);
  }

  @Test
  void eachSampleCountsWithItsBusiestEngine() {
    busyUntil.put("DCGM_FI_DEV_GPU_UTIL", Map.of("0", 1800L, "1", 1800L));
    busyUntil.put("DCGM_FI_DEV_ENC_UTIL", Map.of("0", 900L, "1", 0L));

    assertThat(firstGpu().utilization()).hasValue(40);
  }

  @Test
  void videoIsNotReadWhileEveryGpuWorks() {
    busyUntil.put("DCGM_FI_DEV_GPU_UTIL", Map.of("0", 3600L, "1", 3600L));
    assertThat(summary().idle()).isEqualTo(IdleEnd.NONE);
    assertThat(asked).isNotEmpty().noneMatch(query -> query.contains("ENC_UTIL"));
  }

  private GpuUsage firstGpu() {
    return summary().nodes().get("n1").gpus().get("0");
  }

  private Summary summary() {
    Job job =
        new Job(
            "lab",
            7,
            "7",
            Optional.empty(),
            START,
            START + 3600,
            0,
            false,
            false,
            Allocation.parse("cpu=4,gres/gpu=2", 1),
            "n1");
    Measurement measurement = new Pipeline(new MadeDcgm()).measure(List.of(job)).getFirst();
    return ((Measurement.Measured) measurement).summary();
  }

  private final class MadeDcgm implements Metrics {
    @Override
    public PrometheusConfig config() {
      return Config.of(Optional.empty(), YamlFile.parse("prometheus: {exporters: [dcgm]}", "c"))
          .prometheus();
    }

    @Override
    public List<Series> query(String expression, long time) {
      asked.add(expression);
      List<Series> answer = new ArrayList<>();
      busyUntil.forEach(
          (name, gpus) -> {
            if (expression.contains(name)) {
              gpus.forEach((gpu, until) -> answer.add(series(name, gpu, until)));
            }
          });
      return answer;
    }

    private static Series series(String name, String gpu, long until) {
      Samples.Builder samples = new Samples.Builder(120);
      for (long second = 30; second <= 3600; second += 30) {
        samples.add((START + second) * 1000, second <= until ? 80 : 0);
      }
      return new Series(
          name, Map.of("hpc_job", "7", "instance", "n1:9400", "gpu", gpu), samples.take());
    }
  }
}
