package jobstats.web.http;

import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import jobstats.core.config.ServerConfig;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.json.Json;
import jobstats.web.fault.Outage;
import jobstats.web.fault.Refusal;
import jobstats.web.identity.Authenticator;
import jobstats.web.identity.Caller;

/** Authenticates and authorises each request, and turns faults into responses. */
public record RequestGate(ServerConfig config, Authenticator authenticator, Log log) {
  /** Clockwork's words, which its clients may compare. */
  private static final String NO_CREDENTIALS = "Authorization error.";

  private static final int FORM_OVERHEAD = 16 << 10;
  private static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
              "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src"
                  + " 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
          "X-Content-Type-Options", "nosniff",
          "Referrer-Policy", "same-origin",
          "Cross-Origin-Resource-Policy", "same-origin",
          "Cache-Control", "no-store");

  /** The most that the body of any request may hold. */
  long largestBody() {
    return config.uploads().map(ServerConfig.UploadLimits::largest).orElse(0L) + FORM_OVERHEAD;
  }

  void pass(Route route, Context context) {
    HEADERS.forEach(context::header);
    Exchange exchange = new Exchange(context, config, Optional.empty());
    try {
      if (route.audience() != Route.Audience.ANYONE) {
        Caller caller = identify(context, exchange);
        exchange = new Exchange(context, config, Optional.of(caller));
        admit(route, caller, context);
      }
      route.handler().accept(exchange);
    } catch (Refusal e) {
      refuse(context, exchange, e.status(), e);
    } catch (Failure e) {
      log.warn(route.method() + " " + route.path() + ": " + Failure.reason(e));
      refuse(context, exchange, 503, e);
    } catch (RuntimeException e) {
      log.warn(route.method() + " " + route.path() + ": " + Failure.trace(e));
      refuse(context, exchange, 500, e);
    }
  }

  private Caller identify(Context context, Exchange exchange) {
    String query = context.queryString();
    Authenticator.Request request =
        new Authenticator.Request(
            context.req().getMethod(),
            exchange.path() + (query == null ? "" : "?" + query),
            name -> Collections.list(context.req().getHeaders(name)),
            exchange.session());
    return authenticator
        .identify(request)
        .orElseThrow(
            () -> new Refusal(401, exchange.isApi() ? NO_CREDENTIALS : "you are not signed in."));
  }

  private void admit(Route route, Caller caller, Context context) {
    if (route.audience() == Route.Audience.MANAGER && !caller.viewer().manager()) {
      throw new Refusal(403, "only the cluster's managers may see this.");
    }
    if (route.audience() == Route.Audience.SHELL) {
      if (!caller.proof().isCommands()) {
        throw new Refusal(403, "this is for the jobstats command, not for a browser.");
      }
    } else if (route.method().equals("POST") && !caller.sentForm(formToken(context))) {
      throw new Refusal(
          403, "the form has expired, or came from another site. Reload the page and try again.");
    }
  }

  private String formToken(Context context) {
    if (context.req().getContentLengthLong() > largestBody()) {
      throw new Refusal(413, "that is larger than the limit of " + (largestBody() >> 20) + " MB.");
    }
    try {
      return Objects.requireNonNullElse(context.formParam("token"), "");
    } catch (Exception e) {
      // Kotlin lets the servlet's checked exceptions through.
      log.debug("an unreadable form: " + e);
      throw Refusal.badRequest("the form is cut short or too large.");
    }
  }

  private void refuse(Context context, Exchange exchange, int status, RuntimeException fault) {
    String message = Outage.words(fault);
    // A browser says so when it follows a link, which may be one into the API.
    if (exchange.isApi() && !"document".equals(context.header("Sec-Fetch-Dest"))) {
      exchange.status(status).json(Json.of(message));
      return;
    }
    Problem problem = new Problem(status, message);
    framed(context, exchange)
        .status(status)
        .page(
            "problem",
            new ProblemPage(
                problem,
                exchange.wayBack(),
                context.method().equals(HandlerType.GET),
                config.proxy().map(_ -> config.url())));
  }

  /** A page that anyone may ask for keeps its header for someone who is signed in. */
  private Exchange framed(Context context, Exchange exchange) {
    try {
      return exchange.isSignedIn()
          ? exchange
          : new Exchange(context, config, Optional.of(identify(context, exchange)));
    } catch (Failure _) {
      return exchange;
    }
  }
}
