package jobstats.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import jobstats.cli.metrics.MetricsCommand;
import jobstats.core.config.ConfigFile;
import jobstats.core.config.ServerConfig;
import jobstats.core.config.YamlEditor;
import jobstats.core.file.TextFile;

/** Has Prometheus scrape Slurm's nodes and our services, and load our alert rules. */
record ScrapeSetup(ThisHost host, ScrapeJobs jobs) {
  private static final Path FILE = Path.of("/etc/prometheus/prometheus.yml");
  private static final String BY_HAND =
      "Add this under scrape_configs in Prometheus's configuration, and reload it";
  private static final String OPTIONS = "/etc/default/jobstats-metrics";

  /**
   * For a server that has no targets on the nodes yet, or a fixed list of ours.
   *
   * @param writeTargets makes the file that Prometheus is told of
   */
  Optional<SetupStep> nodes(PrometheusSurvey survey, Runnable writeTargets) {
    String text = isEditable() ? read() : "";
    Optional<String> moved = jobs.withDiscovery(text);
    String replace = "Put this in place of the static_configs of " + jobs.nodesName() + " in ";
    if (moved.isPresent()) {
      return Optional.of(edit(replace + FILE, jobs.discovery(), writeTargets, moved::orElseThrow));
    }
    if (survey.active().targets().stream()
        .anyMatch(target -> target.pool().equals(jobs.nodesName()) && !target.discovered())) {
      return Optional.of(
          SetupStep.byHand(
              replace
                  + "Prometheus's configuration, and reload it. For other ports or addresses, see"
                  + " jobstats targets --help",
              jobs.discovery()));
    }
    if (!survey.targets().isEmpty()
        || survey.active().jobIntervals().containsKey(jobs.nodesName())
        || ScrapeJobs.isIn(text, jobs.nodesName())) {
      return Optional.empty();
    }
    return Optional.of(
        isEditable()
            ? edit(
                "Add this under scrape_configs in " + FILE,
                "- " + jobs.nodes(),
                writeTargets,
                () -> new YamlEditor(text).prepend("scrape_configs", jobs.nodes()).text())
            : SetupStep.byHand(BY_HAND, "- " + jobs.nodes()));
  }

  /** The rules come only with the timers' entry, so that a site can take them out again. */
  List<SetupStep> services(PrometheusSurvey survey, Optional<ServerConfig> web) {
    if (!isEditable()) {
      return servicesByHand(survey);
    }
    String text = read();
    List<Map.Entry<String, String>> items = new ArrayList<>();
    if (!ScrapeJobs.isIn(text, jobs.timersName())) {
      items.add(Map.entry("scrape_configs", jobs.timers()));
      if (!text.contains(rules().toString()) && !text.contains("jobstats.rules.yaml")) {
        items.add(Map.entry("rule_files", ConfigSetup.quoted(rules())));
      }
    }
    web.filter(server -> server.tls().isEmpty() && !ScrapeJobs.isIn(text, ScrapeJobs.WEB))
        .ifPresent(server -> items.add(Map.entry("scrape_configs", ScrapeJobs.web(server))));
    return items.isEmpty()
        ? List.of()
        : List.of(
            edit(
                "For alerts, add these to " + FILE,
                lines(items),
                () -> {},
                () -> withItems(read(), items)));
  }

  static String withItems(String text, List<Map.Entry<String, String>> items) {
    YamlEditor editor = new YamlEditor(text);
    for (Map.Entry<String, String> item : items) {
      editor = editor.prepend(item.getKey(), item.getValue());
    }
    return editor.text();
  }

  /** A store that does not show its configuration is told of them only with the nodes. */
  private List<SetupStep> servicesByHand(PrometheusSurvey survey) {
    Set<String> present = survey.active().jobIntervals().keySet();
    if (present.contains(jobs.timersName()) || (present.isEmpty() && !survey.targets().isEmpty())) {
      return List.of();
    }
    List<SetupStep> steps = new ArrayList<>();
    boolean remote = jobs.remoteAccess().isPresent();
    Path options = Path.of(OPTIONS);
    if (remote && !(Files.isReadable(options) && ThisHost.read(options).contains("--listen"))) {
      steps.add(
          SetupStep.byHand(
              "Let Prometheus read the list of nodes and the timers' metrics from this host. They"
                  + " name no user and no job, and have no password",
              "echo 'OPTIONS=\"--listen :%s\"' >>%s\nsystemctl restart jobstats-metrics"
                  .formatted(MetricsCommand.PORT, OPTIONS)));
    }
    steps.add(
        SetupStep.byHand(
            "For alerts, add these to Prometheus's configuration"
                + (remote ? ", with a copy of the rules" : ""),
            lines(
                List.of(
                    Map.entry("scrape_configs", jobs.timers()),
                    Map.entry("rule_files", ConfigSetup.quoted(rules()))))));
    return steps;
  }

  /** A pattern, so that Prometheus's configuration stays valid once the product is removed. */
  private static Path rules() {
    return ConfigFile.tree().toAbsolutePath().normalize().resolve("share/prometheus/*.rules.yaml");
  }

  private static String lines(List<Map.Entry<String, String>> items) {
    return items.stream()
        .map(item -> item.getKey() + ":\n  - " + item.getValue())
        .collect(Collectors.joining("\n"));
  }

  private SetupStep edit(String title, String shown, Runnable first, Supplier<String> text) {
    return SetupStep.of(
        title + ", and reload Prometheus",
        shown,
        true,
        () -> {
          first.run();
          host.write(FILE, text.get().getBytes(UTF_8), "rw-r--r--", Optional.empty());
          host.run("systemctl", "reload", "prometheus");
        });
  }

  private boolean isEditable() {
    return jobs.remoteAccess().isEmpty()
        && jobs.config().url().getPort() == 9090
        && host.hasSystemd()
        && Files.exists(FILE)
        && Files.isWritable(FILE);
  }

  private static String read() {
    return TextFile.read(FILE, 16 << 20);
  }
}
