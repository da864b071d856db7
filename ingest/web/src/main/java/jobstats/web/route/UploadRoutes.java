package jobstats.web.route;

import io.javalin.http.UploadedFile;
import java.util.List;
import java.util.Optional;
import jobstats.web.fault.Outage;
import jobstats.web.fault.Refusal;
import jobstats.web.http.Exchange;
import jobstats.web.http.Problem;
import jobstats.web.http.Route;
import jobstats.web.identity.User;
import jobstats.web.page.BundlesPage;
import jobstats.web.upload.Comparison;
import jobstats.web.upload.Uploads;

/** Uploading, exploring and deleting bundles. */
public record UploadRoutes(Uploads uploads) {
  public List<Route> routes() {
    return List.of(
        Route.get("/bundles", Route.Audience.USER, exchange -> list(exchange, Optional.empty())),
        Route.post("/bundles", Route.Audience.USER, this::keep),
        Route.get(
            "/bundles/view",
            Route.Audience.USER,
            exchange -> exchange.page("comparison", chosen(exchange))),
        Route.post("/bundles/{bundle}/delete", Route.Audience.USER, this::delete));
  }

  private void list(Exchange exchange, Optional<Problem> problem) {
    exchange.page(
        "bundles",
        new BundlesPage(uploads.listWhole(exchange.viewer().user()), uploads.limits(), problem));
  }

  private void keep(Exchange exchange) {
    try {
      UploadedFile file =
          exchange
              .file("bundle")
              .filter(one -> one.size() > 0)
              .orElseThrow(() -> Refusal.badRequest("choose a file that is not empty."));
      exchange.redirect(
          "/bundles/view?id="
              + uploads
                  .keep(exchange.viewer().user(), file.filename(), file.size(), file::content)
                  .id());
    } catch (Refusal e) {
      list(exchange.status(e.status()), Optional.of(new Problem(e.status(), Outage.words(e))));
    }
  }

  private Comparison chosen(Exchange exchange) {
    User user = exchange.viewer().user();
    List<String> ids = exchange.arguments("id").stream().distinct().toList();
    if (ids.isEmpty() || ids.size() > Comparison.MOST_COLUMNS) {
      throw Refusal.badRequest("choose from 1 to " + Comparison.MOST_COLUMNS + " bundles.");
    }
    return new Comparison(
        ids.stream()
            .map(id -> uploads.find(user, id))
            .map(upload -> new Comparison.Side(upload, uploads.read(user, upload)))
            .toList());
  }

  private void delete(Exchange exchange) {
    User user = exchange.viewer().user();
    uploads.delete(user, uploads.find(user, exchange.pathPart("bundle")));
    exchange.redirect("/bundles");
  }
}
