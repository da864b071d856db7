package jobstats.lab.grafana;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jobstats.core.file.TextFile;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.json.JsonWriter;
import jobstats.lab.cluster.Checkout;
import jobstats.lab.metrics.MetricsServer;

/** One of our dashboards, whose queries are filled in and sent as Grafana would. */
record Dashboard(Json json, Map<String, String> variables) {
  static final Path DIRECTORY = Checkout.root().resolve("integrations/grafana");
  static final Dashboard CLUSTER = read("cluster");
  static final Dashboard JOB = read("job");

  private static final HttpClient CLIENT = HttpClient.newHttpClient();
  private static final Pattern VARIABLE = Pattern.compile("\\$([a-z_]+)");
  private static final Pattern LABEL = Pattern.compile("\\{\\{(\\w+)}}");
  private static final Pattern LABEL_VALUES = Pattern.compile("label_values\\((.+), (\\w+)\\)");

  /** With each variable as it is before anyone chooses. */
  private static Dashboard read(String name) {
    Json json =
        JsonReader.read(
            TextFile.readUtf8(DIRECTORY.resolve("dashboards/" + name + ".json"), 1 << 20), name);
    Map<String, String> variables = new HashMap<>(Map.of("__rate_interval", "2m"));
    for (Json variable : json.at("templating").at("list").elements()) {
      variables.put(
          text(variable, "name"),
          variable.at("allValue").text().orElse(text(variable.at("current"), "value")));
    }
    return new Dashboard(json, variables);
  }

  Dashboard with(String variable, String value) {
    assertThat(variables).containsKey(variable);
    Map<String, String> all = new HashMap<>(variables);
    all.put(variable, value);
    return new Dashboard(json, all);
  }

  List<Json> panels() {
    return json.at("panels").elements();
  }

  List<Json> targets() {
    return panels().stream().flatMap(panel -> panel.at("targets").elements().stream()).toList();
  }

  /**
   * What all panels show at that second: a line of title, legend and value for each series or row.
   */
  List<String> shown(MetricsServer server, long time) {
    List<String> lines = new ArrayList<>();
    for (Json panel : panels()) {
      for (Json target : panel.at("targets").elements()) {
        boolean table = target.at("instant") == Json.Word.TRUE;
        String path =
            (table ? "query?time=%d" : "query_range?step=30&start=%d&end=%<d").formatted(time);
        for (Json series :
            ask(server, path + "&query=", text(target, "expr")).at("result").elements()) {
          Json sample = table ? series.at("value") : series.at("values").elements().getFirst();
          double value = Double.parseDouble(sample.elements().getLast().text().orElseThrow());
          lines.add(
              "%s | %s | %s"
                  .formatted(
                      text(panel, "title"),
                      legend(target, series.at("metric")),
                      JsonWriter.compact(Json.of(value, 3))));
        }
      }
    }
    return lines;
  }

  /** The values that a variable offers. */
  List<String> choices(MetricsServer server, String name) {
    Json variable =
        json.at("templating").at("list").elements().stream()
            .filter(one -> text(one, "name").equals(name))
            .findAny()
            .orElseThrow();
    Matcher query = LABEL_VALUES.matcher(text(variable, "query"));
    assertThat(query.matches()).isTrue();
    Pattern part =
        Pattern.compile(variable.at("regex").text().orElse("/(.*)/").replaceAll("^/|/$", ""));
    return ask(server, "label/" + query.group(2) + "/values?match%5B%5D=", query.group(1))
        .elements()
        .stream()
        .flatMap(value -> part.matcher(value.text().orElseThrow()).results().limit(1))
        .map(found -> found.group(1))
        .distinct()
        .toList();
  }

  static String text(Json object, String key) {
    return object.at(key).text().orElse("");
  }

  /** A table's row has its labels' values. */
  private static String legend(Json target, Json labels) {
    return target
        .at("legendFormat")
        .text()
        .map(format -> LABEL.matcher(format).replaceAll(label -> text(labels, label.group(1))))
        .orElseGet(
            () ->
                labels.members().keySet().stream()
                    .map(name -> text(labels, name))
                    .collect(Collectors.joining(" ")))
        .strip()
        .replaceAll(" +", " ");
  }

  /** Without a value of its own for "All", Grafana puts in a pattern of all the choices. */
  private String valueOf(MetricsServer server, String name) {
    String value = Objects.requireNonNull(variables.get(name), name);
    return value.equals("$__all") ? "(" + String.join("|", choices(server, name)) + ")" : value;
  }

  private Json ask(MetricsServer server, String path, String query) {
    String filled = VARIABLE.matcher(query).replaceAll(name -> valueOf(server, name.group(1)));
    URI uri =
        URI.create(
            server.url() + "/api/v1/" + path + URLEncoder.encode(filled, StandardCharsets.UTF_8));
    String body =
        CLIENT
            .sendAsync(
                HttpRequest.newBuilder(uri).timeout(Duration.ofMinutes(1)).build(),
                HttpResponse.BodyHandlers.ofString())
            .join()
            .body();
    Json answer = JsonReader.read(body, filled);
    assertThat(text(answer, "status")).as("%s: %s", filled, body).isEqualTo("success");
    return answer.at("data");
  }
}
