package jobstats.core.prometheus;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.config.Access;
import jobstats.core.config.Durations;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.config.Setting;
import jobstats.core.config.YamlFile;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.http.Http;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.series.Samples;
import jobstats.core.series.Series;

/**
 * What a server scrapes now, by its own account. A store that only receives samples lists nothing.
 *
 * @param jobIntervals the interval of each entry of {@code scrape_configs}, by its name
 */
public record ActiveTargets(List<Target> targets, Map<String, Duration> jobIntervals) {
  private static final int MAX_TARGETS = 200_000;
  private static final int MAX_CONFIG_BYTES = 16 << 20;
  private static final Pattern FORBIDDEN = Pattern.compile("(?i)(status|code)\\b.*\\s403\\b");

  /**
   * One address that is scraped.
   *
   * @param up the labels that its series get
   * @param pool the name of its entry in {@code scrape_configs}
   * @param discovered whether it comes from a file or a service, and not from a fixed list
   */
  public record Target(
      Series up,
      String pool,
      String url,
      Optional<Duration> interval,
      String lastError,
      boolean discovered) {
    public boolean answers403() {
      return FORBIDDEN.matcher(lastError).find();
    }
  }

  public static ActiveTargets ask(PrometheusConfig config, Access access, Log log) {
    Http http = new Http(access, config.timeout());
    String api = config.url() + "/api/v1/";
    return new ActiveTargets(
        get(http, api + "targets?state=active", ActiveTargets::readTargets, List.of(), log),
        get(http, api + "status/config", ActiveTargets::readIntervals, Map.of(), log));
  }

  /**
   * The longest interval at which the sources of these series are scraped now. For some seconds
   * after a reload or a start, only the configuration has it; after a relabel, only the target.
   */
  public Optional<Duration> intervalOf(List<Series> series) {
    Set<String> instances =
        series.stream().map(one -> one.label("instance")).collect(Collectors.toSet());
    List<Target> sources =
        targets.stream().filter(one -> instances.contains(one.up().label("instance"))).toList();
    Stream<String> jobs =
        sources.isEmpty()
            ? series.stream().map(one -> one.label("job"))
            : sources.stream().map(Target::pool);
    return Stream.concat(
            sources.stream().flatMap(target -> target.interval().stream()),
            jobs.flatMap(job -> Stream.ofNullable(jobIntervals.get(job))))
        .max(Comparator.naturalOrder())
        .map(longest -> Duration.ofSeconds(Math.max(1, Math.ceilDiv(longest.toMillis(), 1000))));
  }

  /** One target at a time, as a large site's list has tens of megabytes. */
  static List<Target> readTargets(InputStream body) throws IOException {
    List<Target> targets = new ArrayList<>();
    try (JsonParser parser = new JsonFactory().createParser(body)) {
      while (parser.nextToken() != null) {
        if (parser.isExpectedStartArrayToken() && "activeTargets".equals(parser.currentName())) {
          while (targets.size() < MAX_TARGETS && parser.nextToken() == JsonToken.START_OBJECT) {
            targets.add(target(JsonReader.value(parser)));
          }
          break;
        }
      }
    }
    return targets;
  }

  private static Target target(Json json) {
    Map<String, String> labels = new HashMap<>();
    json.at("labels").members().forEach((key, value) -> labels.put(key, value.text().orElse("")));
    return new Target(
        new Series("up", labels, Samples.NONE),
        json.at("scrapePool").text().orElse(""),
        json.at("scrapeUrl").text().orElse(""),
        json.at("scrapeInterval")
            .text()
            // VictoriaMetrics has only this one.
            .or(() -> json.at("discoveredLabels").at("__scrape_interval__").text())
            .flatMap(Durations::parse),
        json.at("lastError").text().orElse(""),
        json.at("discoveredLabels").members().keySet().stream()
            .anyMatch(key -> key.startsWith("__meta_")));
  }

  /** Prometheus gives its configuration with the global interval filled in. */
  private static Map<String, Duration> readIntervals(InputStream body) throws IOException {
    String what = "Prometheus's configuration";
    Optional<String> yaml =
        JsonReader.read(body.readNBytes(MAX_CONFIG_BYTES), what).at("data").at("yaml").text();
    Map<String, Duration> intervals = new HashMap<>();
    for (Setting job : YamlFile.parse(yaml.orElse(""), what).get("scrape_configs").items()) {
      job.get("scrape_interval")
          .ifSet(Setting::duration)
          .ifPresent(interval -> intervals.put(job.get("job_name").text(), interval));
    }
    return intervals;
  }

  @FunctionalInterface
  private interface BodyReader<T> {
    T read(InputStream body) throws IOException;
  }

  /** A gate may let only queries through, so a refusal is no fault. */
  private static <T> T get(Http http, String url, BodyReader<T> reader, T none, Log log) {
    try {
      return http.get(URI.create(url), (status, body) -> status == 200 ? reader.read(body) : none);
    } catch (IOException | Failure e) {
      log.debug("cannot read " + url + ": " + Failure.reason(e));
      return none;
    }
  }
}
