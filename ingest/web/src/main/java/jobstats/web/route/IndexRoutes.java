package jobstats.web.route;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.web.api.IndexApi;
import jobstats.web.http.Route;

/** Describes the routes: who may use each, and the API in OpenAPI. */
public final class IndexRoutes {
  private IndexRoutes() {}

  /** The routes, and two more that describe them all. */
  public static List<Route> with(List<Route> routes, String basePath) {
    List<Route> all = new ArrayList<>(routes);
    all.add(
        Route.get(
            "/api/v1/routes",
            Route.Audience.ANYONE,
            IndexApi.ROUTES,
            exchange -> exchange.json(Json.objects(all, IndexRoutes::json))));
    all.add(
        Route.get(
            "/api/v1/openapi.json",
            Route.Audience.ANYONE,
            IndexApi.DOCUMENT,
            exchange -> exchange.json(OpenApiDocument.of(all, basePath))));
    return all;
  }

  private static Fields json(Route route) {
    String audience = route.audience().name().toLowerCase(Locale.ROOT);
    return Json.object()
        .put("method", route.method())
        .put("path", route.path())
        .put("audience", audience);
  }
}
