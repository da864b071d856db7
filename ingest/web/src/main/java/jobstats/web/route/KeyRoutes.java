package jobstats.web.route;

import java.util.List;
import java.util.Optional;
import jobstats.core.config.ServerConfig;
import jobstats.core.fault.Printable;
import jobstats.core.json.Json;
import jobstats.web.api.SignInApi;
import jobstats.web.fault.Refusal;
import jobstats.web.http.Exchange;
import jobstats.web.http.Route;
import jobstats.web.identity.ApiKeys;
import jobstats.web.identity.Viewer;
import jobstats.web.page.KeysPage;

/** A user's API keys, for the commands and on a page. */
public record KeyRoutes(ServerConfig config, ApiKeys keys) {
  public List<Route> routes() {
    return List.of(
        Route.get("/api/v1/keys", Route.Audience.SHELL, SignInApi.KEYS, this::list),
        Route.post("/api/v1/keys", Route.Audience.SHELL, SignInApi.MAKE_KEY, this::makeForCommand),
        Route.post(
            "/api/v1/keys/{key}/revoke",
            Route.Audience.SHELL,
            SignInApi.REVOKE,
            exchange -> exchange.json(Json.object().put("revoked", revoke(exchange)).build())),
        Route.get("/keys", Route.Audience.USER, exchange -> page(exchange, Optional.empty())),
        Route.post(
            "/keys", Route.Audience.USER, exchange -> page(exchange, Optional.of(make(exchange)))),
        Route.post("/keys/{key}/revoke", Route.Audience.USER, this::revokeOnPage));
  }

  private void list(Exchange exchange) {
    List<ApiKeys.Key> own = keys.list(exchange.viewer().user());
    exchange.json(
        Json.objects(own, key -> Json.object().put("id", key.id()).put("created", key.created())));
  }

  private void makeForCommand(Exchange exchange) {
    exchange.json(
        Json.object()
            .put("user", exchange.viewer().user().name())
            .put("key", make(exchange))
            .build());
  }

  private void revokeOnPage(Exchange exchange) {
    revoke(exchange);
    exchange.redirect("/keys");
  }

  private void page(Exchange exchange, Optional<String> made) {
    Viewer viewer = exchange.viewer();
    exchange.page("keys", new KeysPage(config.url(), viewer, keys.list(viewer.user()), made));
  }

  private String make(Exchange exchange) {
    if (!exchange.viewer().proof().isFirstHand()) {
      throw new Refusal(
          403,
          "neither a key nor a sign-in link can make a key. "
              + (config.proxy().isPresent()
                  ? "Make one at " + config.url() + "/keys."
                  : "Run `jobstats web --api-key` on a host with MUNGE."));
    }
    return keys.create(exchange.viewer().user());
  }

  private int revoke(Exchange exchange) {
    String id = exchange.pathPart("key");
    int revoked = keys.revoke(exchange.viewer().user(), id);
    if (revoked == 0 && !id.equals("all")) {
      throw Refusal.notFound(
          "you have no API key " + Printable.quoted(id) + ". List yours with jobstats web --keys.");
    }
    return revoked;
  }
}
