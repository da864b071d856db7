package jobstats.core.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import jobstats.core.config.Config;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.config.YamlFile;
import jobstats.core.fault.Log;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.js1.Js1;
import jobstats.core.json.Json;
import jobstats.core.prometheus.Prometheus;
import jobstats.core.summary.Coverage;
import jobstats.core.summary.Measurement;
import jobstats.core.summary.Seen;
import jobstats.core.summary.Summary;
import org.junit.jupiter.api.Test;

class PipelineTest {
  private static final Job JOB =
      new Job(
          "lab",
          7,
          "7",
          Optional.empty(),
          0,
          600,
          0,
          false,
          false,
          Allocation.parse("cpu=1", 1),
          "n1");
  private static final List<Measurement> MEASURED =
      List.of(
          new Measurement.Measured(
              JOB,
              new Summary(Map.of(), 600, 0, 0, Seen.ALL),
              new Coverage(1, 0, true, true, false, 1)));

  @Test
  void addsTheSupplement() {
    assertThat(document(() -> Json.of(5)).at("extra")).isEqualTo(Json.of(5));
  }

  @Test
  void dropsTheSupplementIfTheColumnWouldOverflow() {
    byte[] noise = new byte[Js1.COLUMN_SIZE];
    new SplittableRandom(1).nextBytes(noise);
    assertThat(document(() -> Json.of(HexFormat.of().formatHex(noise))).fields())
        .containsOnlyKeys("nodes", "total_time", "gpus");
  }

  @Test
  void outlivesAnyFaultOfTheSupplement() {
    assertThat(
            document(
                    () -> {
                      throw new IllegalStateException("a bug");
                    })
                .fields())
        .containsOnlyKeys("nodes", "total_time", "gpus");
  }

  private static Json.Obj document(Supplier<Json> value) {
    PrometheusConfig config =
        Config.of(Optional.empty(), YamlFile.parse("prometheus:", "config.yaml")).prometheus();
    Supplement supplement =
        new Supplement() {
          @Override
          public String key() {
            return "extra";
          }

          @Override
          public Map<Job, Json> values(List<Job> jobs) {
            return Map.of(JOB, value.get());
          }
        };
    return new Pipeline(
            new Prometheus(config, config.access(), Log.SILENT),
            Optional.of(supplement),
            Log.SILENT)
        .comments(MEASURED)
        .getFirst()
        .document();
  }
}
