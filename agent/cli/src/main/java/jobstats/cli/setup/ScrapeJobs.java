package jobstats.cli.setup;

import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jobstats.cli.metrics.MetricsCommand;
import jobstats.cli.targets.TargetFile;
import jobstats.cli.targets.TargetList;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.config.ServerConfig;

/**
 * Our entries of Prometheus's {@code scrape_configs}, each as one line of YAML.
 *
 * @param remoteAccess the name under which a Prometheus on another host reaches this one
 */
record ScrapeJobs(String cluster, PrometheusConfig config, Optional<String> remoteAccess) {
  static final String WEB = "jobstats_web";

  /** Whether Prometheus's configuration has an entry of this name that is no comment. */
  static boolean isIn(String text, String name) {
    return Pattern.compile(
            "(?m)^[^#\\n]*job_name[\"']?:\\s*[\"']?" + Pattern.quote(name) + "(?![\\w.-])")
        .matcher(text)
        .find();
  }

  String nodesName() {
    return TargetList.jobName(cluster);
  }

  String timersName() {
    return "jobstats_timers_" + cluster;
  }

  String nodes() {
    return "{job_name: %s, scrape_interval: %ss, %s}"
        .formatted(nodesName(), config.samplingPeriod().toSeconds(), discovery());
  }

  String discovery() {
    return remoteAccess.isPresent()
        ? "http_sd_configs: [{url: 'http://%s/targets/%s.json'}]"
            .formatted(timersAddress(), cluster)
        : "file_sd_configs: [{files: ['%s']}]"
            .formatted(new TargetFile(TargetFile.DIRECTORY, cluster).path());
  }

  /** The guard's figures last for one pass of two minutes. */
  String timers() {
    return "{job_name: %s, scrape_interval: 1m, static_configs: [{targets: ['%s']}]}"
        .formatted(timersName(), timersAddress());
  }

  static String web(ServerConfig server) {
    String host = server.listen().getHostString();
    return "{job_name: %s, scrape_interval: 1m, metrics_path: %s, static_configs: [{targets: ['%s:%s']}]}"
        .formatted(
            WEB,
            ConfigSetup.quoted(server.basePath() + "/metrics"),
            host.contains(":") ? "[" + host + "]" : host,
            server.listen().getPort());
  }

  /**
   * Puts discovery in place of the fixed list that an earlier release wrote. Empty if there is
   * none, or if the site has changed it in a way that the file would not keep, such as a port or
   * TLS.
   */
  Optional<String> withDiscovery(String text) {
    String labels =
        TargetList.labelsOf(config, cluster).entrySet().stream()
            .map(label -> ", labels: {" + label.getKey() + ": '" + label.getValue() + "'}")
            .collect(Collectors.joining());
    Matcher entry =
        Pattern.compile(
                "(?m)^[^#\\n]*?\\{job_name: "
                    + Pattern.quote(nodesName())
                    + ", scrape_interval: \\w+, (static_configs: \\[\\{targets: \\[([^\\]]*+)]"
                    + Pattern.quote(labels)
                    + "}])}")
            .matcher(text);
    return entry.find()
            && Arrays.stream(entry.group(2).split(",", -1))
                .allMatch(target -> target.strip().matches("'[\\w.-]+:(9306|9445)'"))
        ? Optional.of(
            text.substring(0, entry.start(1)) + discovery() + text.substring(entry.end(1)))
        : Optional.empty();
  }

  private String timersAddress() {
    return remoteAccess.orElse("127.0.0.1") + ":" + MetricsCommand.PORT;
  }
}
