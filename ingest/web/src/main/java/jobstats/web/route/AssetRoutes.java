package jobstats.web.route;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.file.TextFile;
import jobstats.web.fault.Refusal;
import jobstats.web.http.Exchange;
import jobstats.web.http.Route;

/** The styles, scripts and icon, all from the server's own jars. */
public final class AssetRoutes {
  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";
  private static final String OWN = "/jobstats/web/assets/";
  private static final Map<String, String> TYPES =
      Map.of("css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

  private final Map<String, byte[]> assets =
      Stream.of(
              UPLOT + "uPlot.iife.min.js",
              UPLOT + "uPlot.min.css",
              OWN + "explorer.css",
              OWN + "list.css",
              OWN + "job.css",
              OWN + "usage.css",
              OWN + "plots.js",
              OWN + "live.js",
              OWN + "phases.js",
              OWN + "chart.js",
              OWN + "controls.js",
              OWN + "icon.svg")
          .collect(
              Collectors.toMap(
                  path -> path.substring(path.lastIndexOf('/') + 1),
                  path -> TextFile.resource(AssetRoutes.class, path).getBytes(UTF_8)));

  public List<Route> routes() {
    return List.of(Route.get("/assets/{name}", Route.Audience.ANYONE, this::serve));
  }

  private void serve(Exchange exchange) {
    String name = exchange.pathPart("name");
    byte[] content = assets.get(name);
    if (content == null) {
      throw Refusal.notFound("there is no such file.");
    }
    exchange.asset(
        TYPES.get(name.substring(name.lastIndexOf('.') + 1)) + "; charset=utf-8", content);
  }
}
