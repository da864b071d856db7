package jobstats.web.route;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.web.http.Exchange;
import jobstats.web.http.Route;

/** Lists every route, and who may use it. */
public final class IndexRoutes {
  private IndexRoutes() {}

  /** The routes, and one more that lists them all. */
  public static List<Route> with(List<Route> routes) {
    List<Route> all = new ArrayList<>(routes);
    Consumer<Exchange> list = exchange -> exchange.json(Json.objects(all, IndexRoutes::json));
    all.add(Route.get("/api/v1/routes", Route.Audience.ANYONE, list));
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
