package jobstats.lab.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.synthetic.GpuForm;
import jobstats.lab.synthetic.Host;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The heap is that of the worker, so the pipeline runs in a JVM of its own. */
@Tag("full")
class LargeLoadsIT {
  private static final Instant END = Instant.parse("2026-03-01T12:00:00Z");

  enum Load {
    A_WEEK_ON_500_NODES,
    THIRTY_THOUSAND_JOBS;

    JobMix workload() {
      return switch (this) {
        case A_WEEK_ON_500_NODES ->
            JobMix.of(
                new SyntheticJob(
                    "lab",
                    1,
                    END.minus(Duration.ofDays(7)).getEpochSecond(),
                    END.getEpochSecond(),
                    IntStream.range(0, 500).mapToObj(i -> Host.named("n" + i)).toList(),
                    32,
                    0,
                    1));
        case THIRTY_THOUSAND_JOBS -> JobMix.mixed("lab", 100_000, 30_000, END, 1);
      };
    }
  }

  @ParameterizedTest
  @EnumSource
  void isSummarisedExactlyIn256Megabytes(Load load, @TempDir Path directory) throws Exception {
    try (MetricsServer server = MetricsServer.start()) {
      load.workload().load(server, GpuForm.LABEL);
      Path output = directory.resolve("output");

      Process child =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-Xmx256m",
                  "-XX:+UseSerialGC",
                  "-XX:+ExitOnOutOfMemoryError",
                  "-cp",
                  System.getProperty("java.class.path"),
                  Child.class.getName(),
                  server.url().toString(),
                  load.name())
              .redirectErrorStream(true)
              .redirectOutput(output.toFile())
              .start();
      try {
        assertThat(child.waitFor(Duration.ofMinutes(15))).isTrue();
        assertThat(child.exitValue()).as(Files.readString(output)).isZero();
      } finally {
        child.destroyForcibly();
      }
    }
  }

  static final class Child {
    private Child() {}

    public static void main(String[] args) {
      Pipelines.assertTrueSummaries(
          Pipelines.at(URI.create(args[0])), Load.valueOf(args[1]).workload());
    }
  }
}
