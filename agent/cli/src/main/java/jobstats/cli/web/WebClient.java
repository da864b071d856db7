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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import javax.net.ssl.SSLHandshakeException;
import jobstats.core.config.Access;
import jobstats.core.config.Config;
import jobstats.core.config.ServerUrl;
import jobstats.core.config.Setting;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.http.Http;
import jobstats.core.job.JobId;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.process.Command;

/** Calls the site's web server, and proves with MUNGE who is calling. */
public final class WebClient {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final Duration DOWNLOAD_TIMEOUT = Duration.ofMinutes(5);
  private static final int LONGEST_ANSWER = 1 << 20;

  private final URI url;
  private final Setting section;

  public WebClient(Config config) {
    section = config.root().get("server");
    if (!section.isWritten()) {
      throw new Failure(
          "this site runs no jobstats-web: " + config.where() + " has no server section.");
    }
    url = ServerUrl.of(section);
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

  /** Saves what the server sends, and returns its size. */
  public long download(String target, Path file) {
    return call(
        "GET",
        target,
        DOWNLOAD_TIMEOUT,
        (_, body) -> Files.copy(body, file, StandardCopyOption.REPLACE_EXISTING));
  }

  private <T> T call(String method, String target, Duration timeout, Http.Reading<T> reading) {
    Access access =
        Access.trusting(
            section.get("ca_file").optionalFile(),
            Map.of("Authorization", "Munge " + credential(ServerUrl.claim(url, method, target))));
    Http http = new Http(access, timeout);
    Http.Reading<T> checked =
        (status, body) -> {
          if (status != 200) {
            throw refusal(status, body);
          }
          return reading.read(status, body);
        };
    try {
      URI address = URI.create(url + target);
      return method.equals("GET")
          ? http.get(address, checked)
          : http.post(address, Map.of(), checked);
    } catch (ConnectException | UnknownHostException e) {
      String fix = ". Check that it runs, and server.url.";
      throw new Failure("cannot reach jobstats-web at " + url + ": " + Failure.reason(e) + fix, e);
    } catch (SSLHandshakeException e) {
      String fix = ". Check server.ca_file.";
      throw new Failure("cannot trust jobstats-web at " + url + ": " + Failure.reason(e) + fix, e);
    } catch (IOException e) {
      throw Failure.of("the call to jobstats-web at " + url + " failed", e);
    }
  }

  private String credential(String claim) {
    String lack = "cannot find munge, which proves to the server who you are. ";
    Path munge =
        Command.find("munge")
            .orElseThrow(() -> new Failure(lack + "Run this on a host of the cluster."));
    List<String> command = new ArrayList<>(List.of(munge.toString(), "--ttl=60"));
    section
        .get("munge_socket")
        .optionalFile()
        .ifPresent(socket -> command.add("--socket=" + socket));
    return new Command(command, Map.of(), Duration.ofSeconds(20)).run(claim).strip();
  }

  private Failure refusal(int status, InputStream body) throws IOException {
    byte[] text = body.readNBytes(LONGEST_ANSWER);
    // Our own refusals are a JSON string; a proxy's are anything.
    return new Failure(
        text.length > 0 && text[0] == '"'
            ? Printable.lines(JsonReader.read(text, "the server's answer").text().orElse(""))
            : url + " answered HTTP " + status + ". Check that jobstats-web runs there.");
  }

  private static Json json(int status, InputStream body) throws IOException {
    return JsonReader.read(
        body.readNBytes(LONGEST_ANSWER), "the server's answer (HTTP " + status + ")");
  }
}
