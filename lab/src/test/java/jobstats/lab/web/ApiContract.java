package jobstats.lab.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jobstats.core.fault.Printable;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;

/**
 * Holds the server's answers against its own OpenAPI document, in which no object may have further
 * keys.
 */
final class ApiContract {
  private static final SchemaRegistry SCHEMAS =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);

  private final Json document;
  private final Set<String> answered = new TreeSet<>();

  ApiContract(Json document) {
    this.document = closed(document);
  }

  /** Each as its method and path. */
  List<String> operations() {
    return document.at("paths").members().entrySet().stream()
        .flatMap(
            path ->
                path.getValue().members().keySet().stream()
                    .map(method -> method.toUpperCase(Locale.ROOT) + " " + path.getKey()))
        .toList();
  }

  /** The operations of which an answer with the status 200 was checked. */
  Set<String> answered() {
    return answered;
  }

  /** {@code request} is a method and a target, as in {@code GET /api/v1/jobs/7?start=1}. */
  Json operation(String request) {
    String[] words = nameOf(request).split(" ", -1);
    return document.at("paths").at(words[1]).at(words[0].toLowerCase(Locale.ROOT));
  }

  Set<String> arguments(String request) {
    return operation(request).at("parameters").elements().stream()
        .filter(argument -> argument.at("in").equals(Json.of("query")))
        .map(argument -> argument.at("name").text().orElseThrow())
        .collect(Collectors.toSet());
  }

  /** Checks the request's arguments, and the answer's status, media type and body. */
  void check(String request, Visitor.Reply reply) {
    assertThat(Pattern.compile("[?&](\\w+)=").matcher(request).results().map(name -> name.group(1)))
        .as(request)
        .isSubsetOf(arguments(request));
    Json responses = operation(request).at("responses");
    assertThat(responses.members().keySet())
        .as("%s: %s", request, reply.text())
        .contains("" + reply.status());
    Json content = responses.at("" + reply.status()).at("content");
    String type = reply.header("Content-Type").replaceFirst(";.*", "");
    assertThat(content.members().keySet()).as(request).contains(type);
    if (type.equals("application/json")) {
      assertThat(faults(content.at(type).at("schema"), reply.text()))
          .as("%s: %s", request, Printable.excerpt(reply.text(), 1500))
          .isEmpty();
    }
    if (reply.status() == 200) {
      answered.add(nameOf(request));
    }
  }

  List<String> faults(Json schema, String body) {
    Json whole =
        new Json.Obj(schema.members()).with("$defs", document.at("components").at("schemas"));
    return SCHEMAS
        .getSchema(JsonWriter.compact(whole).replace("#/components/schemas/", "#/$defs/"))
        .validate(
            body,
            InputFormat.JSON,
            context -> context.executionConfig(config -> config.formatAssertionsEnabled(true)))
        .stream()
        .map(Object::toString)
        .distinct()
        .toList();
  }

  private String nameOf(String request) {
    String plain = request.replaceFirst("\\?.*", "");
    return operations().stream()
        .filter(name -> plain.matches(name.replaceAll("\\{\\w+}", "[^/]+")))
        .findAny()
        .orElseThrow(() -> new AssertionError("the document lacks " + request));
  }

  private static Json closed(Json json) {
    if (json instanceof Json.Arr(List<Json> values)) {
      return Json.array(values.stream().map(ApiContract::closed));
    }
    if (!(json instanceof Json.Obj(Map<String, Json> fields))) {
      return json;
    }
    Map<String, Json> copy = new LinkedHashMap<>();
    fields.forEach((key, value) -> copy.put(key, closed(value)));
    if (copy.containsKey("properties")) {
      copy.putIfAbsent("additionalProperties", Json.Word.FALSE);
    }
    return new Json.Obj(copy);
  }
}
