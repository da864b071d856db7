package jobstats.lab.metrics;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Prometheus, set to take pushed samples of any age in any order.
 *
 * @param scrapes entries of {@code scrape_configs}, each as one line of YAML
 */
public record PrometheusKind(List<String> scrapes, List<String> flags)
    implements MetricsServer.Kind {
  public static final PrometheusKind PLAIN = new PrometheusKind(List.of(), List.of());

  /** Also scrapes {@code target}, a {@code host:port}, whose own labels win. */
  public PrometheusKind scraping(String target, Duration interval) {
    String scrape =
        "{job_name: lab%d, honor_labels: true, scrape_interval: %dms, static_configs: [{targets: ['%s']}]}"
            .formatted(scrapes.size(), interval.toMillis(), target);
    return new PrometheusKind(Stream.concat(scrapes.stream(), Stream.of(scrape)).toList(), flags);
  }

  /** With one more flag, such as {@code --query.max-samples=1000}. */
  public PrometheusKind with(String flag) {
    return new PrometheusKind(scrapes, Stream.concat(flags.stream(), Stream.of(flag)).toList());
  }

  @Override
  public List<String> prepare(Path directory, String address) throws IOException {
    Path config = directory.resolve("prometheus.yml");
    Files.writeString(
        config,
        "storage: {tsdb: {out_of_order_time_window: 10y}}\nscrape_configs: " + scrapes + "\n");
    List<String> command =
        new ArrayList<>(
            List.of(
                "prometheus",
                "--config.file=" + config,
                "--web.listen-address=" + address,
                "--web.enable-remote-write-receiver",
                "--storage.tsdb.path=" + directory.resolve("data"),
                "--storage.tsdb.retention.time=10y"));
    command.addAll(flags);
    return command;
  }

  @Override
  public String readyPath() {
    return "/-/ready";
  }
}
