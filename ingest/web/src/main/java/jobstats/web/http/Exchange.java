package jobstats.web.http;

import com.fasterxml.jackson.core.JsonGenerator;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.javalin.http.UploadedFile;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import jobstats.core.config.ServerConfig;
import jobstats.core.fault.Printable;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;
import jobstats.web.fault.Refusal;
import jobstats.web.identity.Caller;
import jobstats.web.identity.Viewer;

/** One request that has passed the gate, and its answer. */
public final class Exchange {
  private static final TemplateEngine TEMPLATES =
      TemplateEngine.createPrecompiled(ContentType.Html);
  public static final int LONGEST_ARGUMENT = 256;

  private final Context context;
  private final ServerConfig config;
  private final Optional<Caller> caller;

  Exchange(Context context, ServerConfig config, Optional<Caller> caller) {
    this.context = context;
    this.config = config;
    this.caller = caller;
  }

  public Viewer viewer() {
    return caller.orElseThrow().viewer();
  }

  public String pathPart(String name) {
    return context.pathParam(name);
  }

  /** An argument of the query, unless it is absent or blank. */
  public Optional<String> argument(String name) {
    String value = Objects.requireNonNullElse(context.queryParam(name), "").strip();
    if (value.length() > LONGEST_ARGUMENT) {
      throw Refusal.badRequest(name + " is longer than " + LONGEST_ARGUMENT + " characters.");
    }
    return value.isEmpty() ? Optional.empty() : Optional.of(value);
  }

  public List<String> arguments(String name) {
    return context.queryParams(name);
  }

  public long number(String name, long fallback, long least, long most) {
    String text = argument(name).orElse("");
    long number = text.matches("\\d{1,18}") ? Long.parseLong(text) : -1;
    if (!text.isEmpty() && (number < least || number > most)) {
      throw Refusal.badRequest(
          "%s must be a whole number from %d to %d, not %s."
              .formatted(name, least, most, Printable.quoted(text)));
    }
    return text.isEmpty() ? fallback : number;
  }

  /** An argument that is {@code true} or {@code 1}, or else {@code false}, {@code 0} or absent. */
  public boolean flag(String name) {
    String text = argument(name).orElse("0");
    if (!text.matches("(?i)true|false|0|1")) {
      throw Refusal.badRequest(
          name + " must be true or false, not " + Printable.quoted(text) + ".");
    }
    return text.matches("(?i)true|1");
  }

  /** Those of {@code names} that the query has. */
  public Query query(String... names) {
    Query query = Query.NONE;
    for (String name : names) {
      query = query.with(name, argument(name).orElse(""));
    }
    return query;
  }

  public Optional<UploadedFile> file(String field) {
    return Optional.ofNullable(context.uploadedFile(field));
  }

  public Optional<String> session() {
    return Optional.ofNullable(context.cookie(cookieName()));
  }

  /** A lifetime of zero ends the browser's session. */
  public void setSession(String secret, Duration lifetime) {
    String cookie =
        "%s=%s; Path=%s/; Max-Age=%s; HttpOnly; SameSite=Lax"
            .formatted(cookieName(), secret, config.basePath(), lifetime.toSeconds());
    context.header("Set-Cookie", cookie + (config.isHttps() ? "; Secure" : ""));
  }

  public Exchange status(int status) {
    context.status(status);
    return this;
  }

  public void json(Json body) {
    context.contentType("application/json").result(JsonWriter.compact(body) + "\n");
  }

  /** Renders a template whose parameters are {@code frame} and {@code page}. */
  public void page(String template, Object page) {
    StringOutput html = new StringOutput();
    TEMPLATES.render(
        template + ".jte",
        Map.of(
            "frame",
            new Frame(config.basePath(), path(), caller, config.uploads().isPresent()),
            "page",
            page),
        html);
    context
        .contentType("text/html; charset=utf-8")
        .result(html.toString().getBytes(StandardCharsets.UTF_8));
  }

  public void text(String type, String body) {
    context.contentType(type).result(body.getBytes(StandardCharsets.UTF_8));
  }

  /** Sends JSON while it is written. A failure midway leaves it unfinished, and so invalid. */
  public void streamJson(JsonWriter.Writing writing) {
    context.contentType("application/json");
    JsonWriter.stream(
        new OutputStreamWriter(context.outputStream(), StandardCharsets.UTF_8),
        out -> writing.to(out.disable(JsonGenerator.Feature.AUTO_CLOSE_JSON_CONTENT)));
  }

  public void download(String fileName, String type, InputStream content) {
    context
        .header("Content-Disposition", "attachment; filename=\"" + fileName + "\"")
        .contentType(type)
        .result(content);
  }

  public void asset(String type, byte[] content) {
    context.header("Cache-Control", "max-age=600").contentType(type).result(content);
  }

  public void redirect(String path) {
    context.redirect(config.basePath() + path, HttpStatus.SEE_OTHER);
  }

  String path() {
    return context.path().substring(config.basePath().length());
  }

  WayBack wayBack() {
    String query = context.queryString();
    String base = config.basePath() + "/";
    Optional<String> before =
        Optional.ofNullable(context.header("Referer"))
            .filter(_ -> "same-origin".equals(context.header("Sec-Fetch-Site")))
            .map(url -> url.replaceFirst("^https?://[^/]*", ""))
            .filter(target -> target.startsWith(base))
            .map(target -> target.substring(base.length() - 1));
    return WayBack.of(path(), query == null ? "" : "?" + query, before);
  }

  boolean isSignedIn() {
    return caller.isPresent();
  }

  boolean isApi() {
    return path().startsWith("/api/");
  }

  /** Cookies know no ports, and a user may have tunnels to two servers. */
  private String cookieName() {
    return "jobstats" + config.listen().getPort();
  }
}
