package jobstats.web.route;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import jobstats.core.fault.Printable;
import jobstats.core.json.Json;
import jobstats.web.api.SignInApi;
import jobstats.web.fault.Refusal;
import jobstats.web.http.Exchange;
import jobstats.web.http.Route;
import jobstats.web.identity.ApiKeys;
import jobstats.web.identity.Tickets;
import jobstats.web.identity.User;
import jobstats.web.page.JobLinks;

/** Sign-in links, sessions and API keys. */
public record SignInRoutes(URI url, Tickets links, Tickets sessions, ApiKeys keys, JobLookup jobs) {
  public List<Route> routes() {
    return List.of(
        Route.post("/api/v1/links", Route.Audience.SHELL, SignInApi.LINK, this::makeLink),
        Route.get("/sign-in", Route.Audience.ANYONE, this::signIn),
        Route.post("/sign-out", Route.Audience.USER, this::signOut),
        Route.get("/api/v1/keys", Route.Audience.SHELL, SignInApi.KEYS, this::listKeys),
        Route.post("/api/v1/keys", Route.Audience.SHELL, SignInApi.MAKE_KEY, this::makeKey),
        Route.post(
            "/api/v1/keys/{key}/revoke", Route.Audience.SHELL, SignInApi.REVOKE, this::revokeKey));
  }

  private void makeLink(Exchange exchange) {
    String target = exchange.argument("job").map(id -> pageOf(exchange, id)).orElse("/jobs");
    exchange.json(
        Json.object()
            .put("url", url + "/sign-in?token=" + links.issue(exchange.viewer().user(), target))
            .put("expires_in", links.lifetime().toSeconds())
            .build());
  }

  private String pageOf(Exchange exchange, String id) {
    try {
      return JobLinks.page(jobs.find(exchange, id).job());
    } catch (Refusal e) {
      return JobLinks.page(
          jobs.cluster(exchange), jobs.waiting(exchange, id).orElseThrow(() -> e).id());
    }
  }

  private void signIn(Exchange exchange) {
    Tickets.Ticket link =
        exchange
            .argument("token")
            .flatMap(links::spend)
            .orElseThrow(() -> new Refusal(401, "this link has been used, or has expired."));
    exchange.session().ifPresent(sessions::spend);
    exchange.setSession(sessions.issue(link.user(), ""), sessions.lifetime());
    exchange.redirect(link.target());
  }

  private void signOut(Exchange exchange) {
    exchange.session().ifPresent(sessions::spend);
    exchange.setSession("", Duration.ZERO);
    exchange.redirect("/jobs");
  }

  private void listKeys(Exchange exchange) {
    List<ApiKeys.Key> own = keys.list(exchange.viewer().user());
    exchange.json(
        Json.objects(own, key -> Json.object().put("id", key.id()).put("created", key.created())));
  }

  private void makeKey(Exchange exchange) {
    User user = exchange.viewer().user();
    exchange.json(Json.object().put("user", user.name()).put("key", keys.create(user)).build());
  }

  private void revokeKey(Exchange exchange) {
    String id = exchange.pathPart("key");
    int revoked = keys.revoke(exchange.viewer().user(), id);
    if (revoked == 0 && !id.equals("all")) {
      throw Refusal.notFound(
          "you have no API key " + Printable.quoted(id) + ". List yours with jobstats web --keys.");
    }
    exchange.json(Json.object().put("revoked", revoked).build());
  }
}
