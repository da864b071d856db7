package jobstats.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.config.YamlEditor;
import jobstats.core.file.TextFile;
import jobstats.energy.gpu.Node;

/** Has Prometheus scrape jobstats-node on Slurm's nodes. */
record ScrapeSetup(ThisHost host, PrometheusConfig config, String cluster, List<Node> nodes) {
  private static final Path FILE = Path.of("/etc/prometheus/prometheus.yml");

  /** For a server that has no such targets yet. */
  Optional<SetupStep> step() {
    String targets =
        nodes.stream()
            .flatMap(
                node ->
                    (node.gpus().isEmpty() ? Stream.of(9306) : Stream.of(9306, 9445))
                        .map(port -> "'" + node.name() + ":" + port + "'"))
            .collect(Collectors.joining(", "));
    String labels =
        config
            .clusterLabel()
            .map(label -> ", labels: {" + label + ": '" + config.labelValue(cluster) + "'}")
            .orElse("");
    String name = "jobstats-" + cluster;
    String job =
        "{job_name: %s, scrape_interval: %ss, static_configs: [{targets: [%s]%s}]}"
            .formatted(name, config.samplingPeriod().toSeconds(), targets, labels);
    boolean local =
        List.of("127.0.0.1", "localhost", "[::1]").contains(String.valueOf(config.url().getHost()))
            && config.url().getPort() == 9090
            && host.hasSystemd()
            && Files.isWritable(FILE);
    if (!local) {
      return Optional.of(
          SetupStep.byHand(
              "Add this under scrape_configs in Prometheus's configuration, and reload it",
              "- " + job));
    }
    String text = TextFile.read(FILE, 16 << 20);
    if (text.contains(name)) {
      return Optional.empty();
    }
    return Optional.of(
        SetupStep.of(
            "Add this under scrape_configs in " + FILE + ", and reload Prometheus",
            "- " + job,
            true,
            () -> {
              host.write(
                  FILE,
                  new YamlEditor(text).prepend("scrape_configs", job).text().getBytes(UTF_8),
                  "rw-r--r--",
                  Optional.empty());
              host.run("systemctl", "reload", "prometheus");
            }));
  }
}
