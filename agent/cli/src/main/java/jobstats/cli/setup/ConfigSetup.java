package jobstats.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.config.Config;
import jobstats.core.config.ConfigFile;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.config.YamlEditor;
import jobstats.core.config.YamlFile;
import jobstats.core.file.TextFile;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;
import jobstats.core.series.Exporter;

/** The keys of the configuration that differ from what was found. */
final class ConfigSetup {
  private final Path file;
  private final Config config;
  private final Map<String, String> changes = new LinkedHashMap<>();

  ConfigSetup(Config config) {
    this.config = config;
    this.file = Path.of(config.where());
  }

  /** Whether nobody has written the file, or changed a value in the copy of the example. */
  boolean isUntouched() {
    Path example = ConfigFile.tree().resolve("share/config.example.yaml");
    return Files.notExists(file)
        || (Files.exists(example)
            && new YamlEditor(text(file)).saysTheSameAs(new YamlEditor(text(example))));
  }

  private static String text(Path yaml) {
    return TextFile.read(yaml, 4 << 20);
  }

  void set(String key, String value) {
    changes.put(key, value);
  }

  void follow(PrometheusSurvey survey, String cluster, List<String> exporters) {
    PrometheusConfig own = config.prometheus();
    survey
        .interval()
        .filter(seen -> !seen.equals(own.samplingPeriod()))
        .ifPresent(seen -> set("prometheus.sampling_period", seen.toSeconds() + "s"));
    Optional<String> value =
        own.clusterLabel()
            .flatMap(survey::cluster)
            .filter(seen -> !seen.equals(own.labelValue(cluster)));
    if (value.isPresent()) {
      set(
          value.get().isEmpty()
              ? "prometheus.cluster_label"
              : "prometheus.cluster_names." + cluster,
          quoted(value.get()));
    }
    List<String> enabled =
        own.exporters().stream().filter(own.available()::contains).map(Exporter::name).toList();
    // A list that the site has chosen only grows.
    List<String> wanted =
        Stream.concat(isUntouched() ? Stream.empty() : enabled.stream(), exporters.stream())
            .distinct()
            .toList();
    if (!wanted.equals(enabled)) {
      set("prometheus.exporters", wanted.toString());
    }
  }

  Optional<SetupStep> step(ThisHost host) {
    if (changes.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        SetupStep.of(
            "Set these keys in " + file,
            edited("").strip(),
            ThisHost.mayWrite(file),
            () -> {
              String text = edited(Files.exists(file) ? text(file) : "");
              Config.of(Optional.of(file), YamlFile.parse(text, file.toString()));
              host.write(file, text.getBytes(UTF_8), "rw-r--r--", Optional.empty());
            }));
  }

  static String quoted(Object text) {
    return JsonWriter.compact(Json.of(text.toString()));
  }

  private String edited(String text) {
    YamlEditor editor = new YamlEditor(text);
    for (Map.Entry<String, String> change : changes.entrySet()) {
      editor = editor.set(change.getKey(), change.getValue());
    }
    return editor.text();
  }
}
