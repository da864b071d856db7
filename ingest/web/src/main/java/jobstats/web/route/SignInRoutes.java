package jobstats.web.route;

import java.util.List;
import jobstats.core.config.ServerConfig;
import jobstats.core.json.Json;
import jobstats.web.api.SignInApi;
import jobstats.web.fault.Refusal;
import jobstats.web.http.Exchange;
import jobstats.web.http.Route;
import jobstats.web.identity.SessionCookie;
import jobstats.web.identity.Tickets;
import jobstats.web.identity.Viewer;
import jobstats.web.page.JobLinks;

/** Sign-in links and sessions. */
public record SignInRoutes(ServerConfig config, Tickets links, Tickets sessions, JobLookup jobs) {
  public List<Route> routes() {
    return List.of(
        Route.post("/api/v1/links", Route.Audience.SHELL, SignInApi.LINK, this::makeLink),
        Route.get("/sign-in", Route.Audience.ANYONE, this::signIn),
        Route.post("/sign-out", Route.Audience.USER, this::signOut));
  }

  /** A key gets only the page's address, at which the site's login signs the user in. */
  private void makeLink(Exchange exchange) {
    Viewer viewer = exchange.viewer();
    if (!viewer.proof().isFirstHand() && config.proxy().isEmpty()) {
      throw new Refusal(
          403, "an API key cannot sign a browser in. Run `jobstats web` on a host with MUNGE.");
    }
    String target = exchange.argument("job").map(id -> pageOf(exchange, id)).orElse("/jobs");
    exchange.json(
        viewer.proof().isFirstHand()
            ? Json.object()
                .put("url", config.url() + "/sign-in?token=" + links.issue(viewer.user(), target))
                .put("expires_in", links.lifetime().toSeconds())
                .build()
            : Json.object().put("url", config.url() + target).build());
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
    replaceSession(exchange, sessions.issue(link.user(), ""));
    exchange.redirect(link.target());
  }

  private void signOut(Exchange exchange) {
    replaceSession(exchange, "");
    exchange.redirect("/jobs");
  }

  private void replaceSession(Exchange exchange, String session) {
    SessionCookie cookie = SessionCookie.of(exchange.session());
    sessions.spend(cookie.session());
    exchange.setSession(cookie.with(session), sessions.lifetime().plus(SessionCookie.KEPT));
  }
}
