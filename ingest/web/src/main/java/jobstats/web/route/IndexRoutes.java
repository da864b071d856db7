package jobstats.web.route;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import jobstats.core.json.Json;
import jobstats.web.http.Route;

/** Lists every route, and who may use it. */
public final class IndexRoutes {
  private IndexRoutes() {}

  /** The routes, and one more that lists them all. */
  public static List<Route> with(List<Route> routes) {
    List<Route> all = new ArrayList<>(routes);
    all.add(
        Route.get(
            "/api/v1/routes",
            Route.Audience.ANYONE,
            exchange ->
                exchange.json(
                    Json.array(
                        all.stream()
                            .map(
                                route ->
                                    Json.object()
                                        .put("method", route.method())
                                        .put("path", route.path())
                                        .put(
                                            "audience",
                                            route.audience().name().toLowerCase(Locale.ROOT))
                                        .build())))));
    return all;
  }
}
