package jobstats.lab.metrics;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A single-node VictoriaMetrics, set to keep old samples. */
public record VictoriaMetricsKind(List<String> flags) implements MetricsServer.Kind {
  public static final VictoriaMetricsKind PLAIN = new VictoriaMetricsKind(List.of());

  @Override
  public List<String> prepare(Path directory, String address) {
    return Stream.concat(
            Stream.of(
                "victoria-metrics",
                "-httpListenAddr=" + address,
                "-storageDataPath=" + directory.resolve("data"),
                "-retentionPeriod=10y",
                "-memory.allowedBytes=256MB"),
            flags.stream())
        .toList();
  }

  @Override
  public String readyPath() {
    return "/health";
  }

  @Override
  public Optional<String> flushPath() {
    return Optional.of("/internal/force_flush");
  }
}
