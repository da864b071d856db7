package jobstats.web.route;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import jobstats.core.config.Version;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.web.api.Operation;
import jobstats.web.api.Property;
import jobstats.web.api.Schema;
import jobstats.web.http.Route;

/** Describes the routes that have an operation, in OpenAPI 3.1. */
final class OpenApiDocument {
  private static final String KEY = "apiKey";
  private static final String MUNGE = "munge";

  private OpenApiDocument() {}

  /**
   * {@code basePath} is the path of the server's address, so the document holds through a tunnel
   * too.
   */
  static Json of(List<Route> routes, String basePath) {
    Map<String, Fields> methods = new TreeMap<>();
    Map<String, Json> schemas = new TreeMap<>();
    for (Route route : routes) {
      route
          .operation()
          .ifPresent(
              operation -> {
                methods
                    .computeIfAbsent(route.path(), _ -> Json.object())
                    .put(route.method().toLowerCase(Locale.ROOT), describe(route, operation));
                operation.answers().values().forEach(answer -> schemas.putAll(answer.components()));
              });
    }
    Fields paths = Json.object();
    methods.forEach(paths::put);
    return Json.object()
        .put("openapi", "3.1.0")
        .put(
            "info",
            Json.object()
                .put("title", "Jobstats")
                .put("version", Version.current())
                .put(
                    "description",
                    "What Slurm jobs used. An argument has at most 256 characters, and a blank one"
                        + " counts as absent. An error is a JSON string. Later releases add keys,"
                        + " so ignore those that you do not know."))
        .put(
            "servers",
            Json.objects(
                List.of(basePath), path -> Json.object().put("url", path.isEmpty() ? "/" : path)))
        .put("paths", paths)
        .put(
            "components",
            Json.object()
                .put("schemas", new Json.Obj(schemas))
                .put(
                    "securitySchemes",
                    Json.object()
                        .put(
                            KEY, scheme("basic", "Your Unix name, and an API key as the password."))
                        .put(
                            MUNGE,
                            scheme(
                                "Munge",
                                "A MUNGE credential of the text `jobstats-web METHOD URL`, with the"
                                    + " whole URL of this one request."))))
        .build();
  }

  private static Fields describe(Route route, Operation operation) {
    List<String> schemes =
        route.audience() == Route.Audience.ANYONE
            ? List.of()
            : operation.takesKeys() ? List.of(KEY, MUNGE) : List.of(MUNGE);
    Fields responses = Json.object().put("200", response("The answer.", operation.answers()));
    refusals(route, operation)
        .forEach(
            (status, meaning) ->
                responses.put(
                    status.toString(), response(meaning, Map.of(Operation.JSON, Schema.TEXT))));
    return Json.object()
        .put("operationId", operation.id())
        .put("summary", operation.summary())
        .put(
            "security",
            Json.objects(schemes, scheme -> Json.object().put(scheme, Json.array(Stream.of()))))
        .put(
            "parameters",
            Json.objects(operation.arguments(), argument -> parameter(route, argument)))
        .put("responses", responses);
  }

  private static Map<Integer, String> refusals(Route route, Operation operation) {
    Map<Integer, String> refusals = new TreeMap<>();
    if (!operation.arguments().isEmpty()) {
      refusals.put(400, "An argument is wrong.");
    }
    if (route.audience() != Route.Audience.ANYONE) {
      refusals.put(401, "The request proves no user.");
      refusals.put(
          403,
          route.audience() == Route.Audience.MANAGER
              ? "You are no manager."
              : "You may not ask for this.");
      refusals.put(503, "Something that the server needs is away or busy. Ask again later.");
    }
    if (operation.arguments().stream().anyMatch(argument -> argument.name().equals("cluster"))) {
      refusals.put(404, "The cluster is unknown.");
    }
    refusals.put(500, "The server has failed. Its log has the cause.");
    refusals.putAll(operation.refusals());
    return refusals;
  }

  private static Fields parameter(Route route, Property argument) {
    return Json.object()
        .put("name", argument.name())
        .put("in", route.path().contains("{" + argument.name() + "}") ? "path" : "query")
        .put("required", Json.of(argument.required()))
        .put("description", argument.meaning())
        .put("schema", argument.schema().json());
  }

  private static Fields response(String meaning, Map<String, Schema> bodies) {
    Fields content = Json.object();
    bodies.forEach((type, schema) -> content.put(type, Json.object().put("schema", schema.json())));
    return Json.object().put("description", meaning).put("content", content);
  }

  private static Fields scheme(String name, String meaning) {
    return Json.object().put("type", "http").put("scheme", name).put("description", meaning);
  }
}
