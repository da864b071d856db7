package jobstats.web.identity;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import jobstats.core.config.ServerConfig;
import jobstats.core.config.ServerUrl;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.file.TextFile;
import jobstats.web.fault.Refusal;

/** Finds out who sent a request. Where it came from proves nothing. */
public final class Authenticator {
  private static final String SECRET_HEADER = "X-Jobstats-Secret";
  private static final int SHORTEST_SECRET = 16;

  /**
   * What a request shows of its sender.
   *
   * @param target the path under the server's address, with its query
   */
  public record Request(
      String method,
      String target,
      Function<String, List<String>> headers,
      Optional<String> session) {}

  private final ServerConfig config;
  private final Passwd passwd;
  private final Munge munge;
  private final ApiKeys keys;
  private final Tickets sessions;
  private final KnownManagers managers;
  private final FormTokens forms;

  public Authenticator(
      ServerConfig config,
      Passwd passwd,
      Munge munge,
      ApiKeys keys,
      Tickets sessions,
      KnownManagers managers,
      FormTokens forms) {
    this.forms = forms;
    this.managers = managers;
    this.config = config;
    this.passwd = passwd;
    this.munge = munge;
    this.keys = keys;
    this.sessions = sessions;
    config.proxy().ifPresent(Authenticator::secret);
  }

  public Optional<Caller> identify(Request request) {
    Optional<Caller> caller = find(request);
    if (request.method().equals("POST")
        && caller.filter(one -> isForged(request, one)).isPresent()) {
      throw new Refusal(403, "this request came from another site's page.");
    }
    return caller;
  }

  /** A browser that was once given a key in an address sends it again, also for other sites. */
  private static boolean isForged(Request request, Caller caller) {
    return request.headers().apply("Sec-Fetch-Site").stream()
            .anyMatch(site -> site.endsWith("-site"))
        || (caller.proof().isCommands() && !request.headers().apply("Origin").isEmpty());
  }

  private Optional<Caller> find(Request request) {
    String[] words = only(request, "Authorization").orElse("").strip().split(" +", 2);
    if (words.length == 2 && words[0].equalsIgnoreCase("Munge")) {
      long uid =
          munge.verify(words[1], ServerUrl.claim(config.url(), request.method(), request.target()));
      return Optional.of(caller(passwd.withId(uid), Caller.Proof.MUNGE, ""));
    }
    // The proxy comes before Basic, as its own login may use that header.
    return config
        .proxy()
        .flatMap(proxy -> byProxy(proxy, request))
        .or(
            () ->
                words.length == 2 && words[0].equalsIgnoreCase("Basic")
                    ? byKey(words[1])
                    : bySession(SessionCookie.of(request.session())));
  }

  private Optional<Caller> byProxy(ServerConfig.Proxy proxy, Request request) {
    return only(request, SECRET_HEADER)
        .filter(shown -> Secrets.same(shown, secret(proxy)))
        .flatMap(_ -> only(request, proxy.userHeader()))
        .map(
            name ->
                passwd
                    .named(name)
                    .orElseThrow(
                        () ->
                            new Refusal(
                                403, Printable.quoted(name) + " has no account on this cluster.")))
        .map(user -> caller(user, Caller.Proof.PROXY, ""));
  }

  private Optional<Caller> byKey(String encoded) {
    String[] pair;
    try {
      pair = new String(Base64.getDecoder().decode(encoded), StandardCharsets.UTF_8).split(":", 2);
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
    return passwd
        .named(pair[0])
        .filter(user -> pair.length == 2 && keys.accepts(user, pair[1]))
        .map(user -> caller(user, Caller.Proof.API_KEY, ""));
  }

  private Optional<Caller> bySession(SessionCookie cookie) {
    return sessions
        .find(cookie.session())
        .map(ticket -> caller(ticket.user(), Caller.Proof.SESSION, cookie.browser()));
  }

  private Caller caller(User user, Caller.Proof proof, String browser) {
    return new Caller(
        new Viewer(user, config.managers().contains(user.name()), managers, proof),
        forms.of(user, proof, browser));
  }

  /** Of two headers, one may be the client's own that a proxy did not remove. */
  private static Optional<String> only(Request request, String header) {
    List<String> values = request.headers().apply(header);
    return values.size() == 1 ? Optional.of(values.getFirst()) : Optional.empty();
  }

  /** Read at every call, so that the secret can be rotated. */
  private static String secret(ServerConfig.Proxy proxy) {
    String secret = TextFile.secret(proxy.secretFile());
    if (secret.length() < SHORTEST_SECRET) {
      throw new Failure(
          proxy.secretFile()
              + " must hold a secret of at least "
              + SHORTEST_SECRET
              + " characters");
    }
    return secret;
  }
}
