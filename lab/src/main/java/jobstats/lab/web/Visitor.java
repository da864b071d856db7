package jobstats.lab.web;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;

/**
 * Someone who sends requests, and follows no redirect.
 *
 * @param headers for a method and a path
 */
public record Visitor(URI server, BiFunction<String, String, Map<String, String>> headers) {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final Pattern TOKEN = Pattern.compile("name=\"token\" value=\"(\\w+)\"");
  private static final String BOUNDARY = "jobstats-lab-boundary";

  /** The server's answer. */
  public record Reply(HttpResponse<String> response) {
    public int status() {
      return response.statusCode();
    }

    public String text() {
      return response.body();
    }

    public Json json() {
      return JsonReader.read(text(), "the answer " + Printable.quoted(text()));
    }

    public String header(String name) {
      return response.headers().firstValue(name).orElse("");
    }
  }

  public Visitor with(String header, String value) {
    return new Visitor(
        server,
        (method, target) -> {
          Map<String, String> all = new HashMap<>(headers.apply(method, target));
          all.put(header, value);
          return all;
        });
  }

  public Visitor withKey(String user, String key) {
    return with(
        "Authorization",
        "Basic "
            + Base64.getEncoder()
                .encodeToString((user + ":" + key).getBytes(StandardCharsets.UTF_8)));
  }

  public Reply get(String target) {
    return send("GET", target, HttpRequest.BodyPublishers.noBody());
  }

  /** A page that has to be there. */
  public Reply ok(String target) {
    Reply reply = get(target);
    if (reply.status() != 200) {
      throw new Failure(
          target
              + " answered HTTP "
              + reply.status()
              + ": "
              + Printable.excerpt(reply.text(), 2000));
    }
    return reply;
  }

  public Reply post(String target) {
    return send("POST", target, HttpRequest.BodyPublishers.noBody());
  }

  /** What this visitor's forms hold against forgery; empty if they are not signed in. */
  public String formToken() {
    Matcher token = TOKEN.matcher(get("/jobs").text());
    return token.find() ? token.group(1) : "";
  }

  public Reply submit(String target, String token) {
    return with("Content-Type", "application/x-www-form-urlencoded")
        .send("POST", target, HttpRequest.BodyPublishers.ofString("token=" + token));
  }

  public Reply upload(String fileName, byte[] content) {
    String part = "--" + BOUNDARY + "\r\nContent-Disposition: form-data; name=";
    String head =
        part
            + "\"token\"\r\n\r\n"
            + formToken()
            + "\r\n"
            + part
            + "\"bundle\"; filename=\""
            + fileName
            + "\"\r\n\r\n";
    return with("Content-Type", "multipart/form-data; boundary=" + BOUNDARY)
        .send(
            "POST",
            "/bundles",
            HttpRequest.BodyPublishers.concat(
                HttpRequest.BodyPublishers.ofString(head),
                HttpRequest.BodyPublishers.ofByteArray(content),
                HttpRequest.BodyPublishers.ofString("\r\n--" + BOUNDARY + "--\r\n")));
  }

  /** The answer's body, to be read while it comes. */
  public InputStream open(String target) {
    HttpResponse<InputStream> response =
        send(
            "GET",
            target,
            HttpRequest.BodyPublishers.noBody(),
            HttpResponse.BodyHandlers.ofInputStream());
    if (response.statusCode() != 200) {
      throw new Failure(target + " answered HTTP " + response.statusCode());
    }
    return response.body();
  }

  private Reply send(String method, String target, HttpRequest.BodyPublisher body) {
    return new Reply(send(method, target, body, HttpResponse.BodyHandlers.ofString()));
  }

  private <T> HttpResponse<T> send(
      String method,
      String target,
      HttpRequest.BodyPublisher body,
      HttpResponse.BodyHandler<T> handler) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(server + target))
            .timeout(Duration.ofMinutes(2))
            .method(method, body);
    headers.apply(method, target).forEach(request::header);
    try {
      return CLIENT.send(request.build(), handler);
    } catch (IOException e) {
      throw Failure.of(method + " " + target + " failed", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Failure(method + " " + target + " was interrupted", e);
    }
  }
}
