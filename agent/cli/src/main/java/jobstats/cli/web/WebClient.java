package jobstats.cli.web;

import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import jobstats.core.config.Access;
import jobstats.core.config.Config;
import jobstats.core.config.ServerConfig;
import jobstats.core.config.ServerUrl;
import jobstats.core.config.Setting;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.http.Http;
import jobstats.core.job.JobId;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.process.Command;

/** Calls the site's web server, and proves who is calling with a saved API key or with MUNGE. */
public final class WebClient {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final Duration DOWNLOAD_TIMEOUT = Duration.ofMinutes(5);
  private static final int LONGEST_ANSWER = 1 << 20;

  private final URI url;
  private final Setting section;
  private final List<Path> trustedFiles;

  /** A way to prove who is calling did not work, though another may. */
  static final class Unproved extends Failure {
    Unproved(String message) {
      super(message);
    }
  }

  public WebClient(Config config) {
    section = config.root().get("server");
    if (!section.isWritten()) {
      throw new Failure(
          "this site runs no jobstats-web: "
              + config.where()
              + " has no server section. Ask your administrators to set it up.");
    }
    url = ServerUrl.of(section);
    trustedFiles =
        Stream.concat(config.file().stream(), Stream.of(ServerConfig.stateDir(section))).toList();
  }

  /** Whether the site runs a server. The digest reads {@code account_managers} without one. */
  public static boolean isConfigured(Config config) {
    Setting server = config.root().get("server");
    return server.isWritten() && !server.entries().keySet().equals(Set.of("account_managers"));
  }

  /** A job's place in the API. */
  static String path(JobId id) {
    return "/jobs/" + id.text().replace("+", "%2B");
  }

  /** A path with those of the arguments that have a value. */
  public static String target(String path, Map<String, Optional<String>> arguments) {
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    new TreeMap<>(arguments)
        .forEach(
            (name, value) ->
                value.ifPresent(
                    text ->
                        query.add(name + "=" + URLEncoder.encode(text, StandardCharsets.UTF_8))));
    return "/api/v1" + path + query;
  }

  public Json get(String target) {
    return call("GET", target, TIMEOUT, WebClient::json);
  }

  public <T> T get(String target, Http.Reading<T> reading) {
    return call("GET", target, TIMEOUT, reading);
  }

  Json post(String target) {
    return call("POST", target, TIMEOUT, WebClient::json);
  }

  /** For what MUNGE gets more of than a key does. */
  Json postFirstHand(String target) {
    return firstThatWorks(
        List.of(() -> Optional.of(munge("POST", target)), this::key),
        shown -> send("POST", target, shown, TIMEOUT, WebClient::json));
  }

  /** Fails unless the server takes the key. */
  void check(SavedKey key) {
    send("GET", "/api/v1/keys", key.authorization(), TIMEOUT, WebClient::json);
  }

  URI url() {
    return url;
  }

  boolean hasSiteLogin() {
    return section.get("proxy").isSet();
  }

  /** Saves what the server sends, and returns its size. */
  public long download(String target, Path file) {
    return call(
        "GET",
        target,
        DOWNLOAD_TIMEOUT,
        (_, body) -> Files.copy(body, file, StandardCopyOption.REPLACE_EXISTING));
  }

  private <T> T call(String method, String target, Duration timeout, Http.Reading<T> reading) {
    // The key goes first, as munge takes seconds to give up on a daemon that has died.
    return firstThatWorks(
        List.of(this::key, () -> Optional.of(munge(method, target))),
        shown -> send(method, target, shown, timeout, reading));
  }

  private <T> T firstThatWorks(List<Supplier<Optional<String>>> proofs, Function<String, T> call) {
    Set<String> reasons = new LinkedHashSet<>();
    for (Supplier<Optional<String>> proof : proofs) {
      try {
        Optional<String> authorization = proof.get();
        if (authorization.isPresent()) {
          return call.apply(authorization.get());
        }
      } catch (Unproved e) {
        reasons.add(Failure.reason(e));
      }
    }
    throw new Unproved(
        "cannot prove who you are: "
            + String.join(" Also, ", reasons)
            + (hasSiteLogin()
                ? "\nMake a key at " + url + "/keys, and give it to `jobstats web --save-key`."
                : "\n"
                    + "Run this on a host of the cluster where MUNGE works, or tell your"
                    + " administrators."));
  }

  private <T> T send(
      String method,
      String target,
      String authorization,
      Duration timeout,
      Http.Reading<T> reading) {
    Access access =
        Access.trusting(
            section.get("ca_file").optionalFile(), Map.of("Authorization", authorization));
    Http http = new Http(access, timeout);
    Http.Reading<T> checked =
        (status, body) -> {
          if (status != 200) {
            throw refusal(status, body, authorization.startsWith("Basic "));
          }
          return reading.read(status, body);
        };
    try {
      PlainPort.requireTrusted(url, trustedFiles);
      URI address = URI.create(url + target);
      return method.equals("GET")
          ? http.get(address, checked)
          : http.post(address, Map.of(), checked);
    } catch (ConnectException | UnknownHostException e) {
      String fix =
          ". Try again later, or ask your administrators whether it runs at that server.url.";
      throw new Failure("cannot reach jobstats-web at " + url + ": " + Failure.reason(e) + fix, e);
    } catch (SSLHandshakeException e) {
      String fix = ". Ask your administrators to check its certificate, and server.ca_file.";
      throw new Failure("cannot trust jobstats-web at " + url + ": " + Failure.reason(e) + fix, e);
    } catch (IOException e) {
      throw Failure.of("the call to jobstats-web at " + url + " failed", e);
    }
  }

  private Optional<String> key() {
    return SavedKey.read(SavedKey.file(url)).map(SavedKey::authorization);
  }

  private String munge(String method, String target) {
    Path munge = Command.find("munge").orElseThrow(() -> new Unproved("this host has no MUNGE."));
    List<String> command = new ArrayList<>(List.of(munge.toString(), "--ttl=60"));
    section
        .get("munge_socket")
        .optionalFile()
        .ifPresent(socket -> command.add("--socket=" + socket));
    try {
      return "Munge "
          + new Command(command, Map.of(), Duration.ofSeconds(20))
              .run(ServerUrl.claim(url, method, target))
              .strip();
    } catch (Failure e) {
      throw new Unproved(
          hasSiteLogin() ? "MUNGE does not work on this host." : Failure.reason(e) + ".");
    }
  }

  private Failure refusal(int status, InputStream body, boolean byKey) throws IOException {
    byte[] text = body.readNBytes(LONGEST_ANSWER);
    // Our own refusals are a JSON string; a proxy's are anything.
    if (text.length > 0 && text[0] == '"') {
      String words =
          Printable.lines(JsonReader.read(text, "the server's answer").text().orElse(""));
      return status == 401
          ? new Unproved(
              byKey ? "the server does not know your API key, which may be revoked." : words)
          : new Failure(words);
    }
    String answer = url + " answered HTTP " + status;
    return status == 401 || status == 403 || status / 100 == 3
        ? new Unproved(answer + ". Your administrators have to let /api/ past the site's login.")
        : new Failure(
            answer
                + ". Try again later, or ask your administrators whether jobstats-web runs there.");
  }

  private static Json json(int status, InputStream body) throws IOException {
    return JsonReader.read(
        body.readNBytes(LONGEST_ANSWER), "the server's answer (HTTP " + status + ")");
  }
}
