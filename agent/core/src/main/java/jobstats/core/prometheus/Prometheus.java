package jobstats.core.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLHandshakeException;
import jobstats.core.config.Access;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.fault.Printable;
import jobstats.core.http.Http;
import jobstats.core.series.Series;

/** One server, with at most {@code max_concurrent} queries under way. Answers are whole or none. */
public final class Prometheus implements Metrics {
  private static final List<Duration> RETRY_PAUSES =
      List.of(Duration.ofMillis(250), Duration.ofSeconds(1));

  private final PrometheusConfig config;
  private final Http http;
  private final Log log;
  private final Semaphore slots;
  private final LongAdder queries = new LongAdder();
  private final LongAdder queryNanos = new LongAdder();

  public Prometheus(PrometheusConfig config, Access access, Log log) {
    this.config = config;
    this.http = new Http(access, config.timeout());
    this.log = log;
    this.slots = new Semaphore(config.maxConcurrent(), true);
  }

  @Override
  public PrometheusConfig config() {
    return config;
  }

  public long queries() {
    return queries.sum();
  }

  public Duration queryTime() {
    return Duration.ofNanos(queryNanos.sum());
  }

  @Override
  public List<Series> query(String expression, long time) {
    Map<String, String> form =
        new TreeMap<>(Map.of("query", expression, "time", Long.toString(time)));
    log.debug("asking Prometheus: " + Printable.excerpt(form.toString(), 600));
    form.put("partial_response", "false"); // Thanos
    form.put("deny_partial_response", "1"); // VictoriaMetrics
    form.put("nocache", "1"); // VictoriaMetrics, which otherwise hides the last 30 s
    try {
      for (int attempt = 0; ; attempt++) {
        try {
          return askOnce(form);
        } catch (QueryFailure e) {
          if (e.remedy() != QueryFailure.Remedy.RETRY || attempt == RETRY_PAUSES.size()) {
            throw e;
          }
          Thread.sleep(RETRY_PAUSES.get(attempt));
        }
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw failure(QueryFailure.Remedy.NONE, "was not waited for, as this program is stopping");
    }
  }

  private List<Series> askOnce(Map<String, String> form) throws InterruptedException {
    slots.acquire();
    long began = System.nanoTime();
    try {
      return http.post(URI.create(config.url() + "/api/v1/query"), form, this::read);
    } catch (SocketTimeoutException e) {
      throw failure(QueryFailure.Remedy.NONE, "gave " + e.getMessage() + " (prometheus.timeout)");
    } catch (ConnectException | UnknownHostException | NoRouteToHostException e) {
      throw failure(
          QueryFailure.Remedy.NONE,
          "is unreachable: " + Failure.reason(e) + ". Check prometheus.url.");
    } catch (SSLHandshakeException e) {
      throw failure(
          QueryFailure.Remedy.NONE,
          "failed the TLS handshake: "
              + Failure.reason(e)
              + ". Check prometheus.ca_file and auth.cert_file.");
    } catch (IOException e) {
      throw failure(
          QueryFailure.Remedy.RETRY,
          "broke off its answer: " + Printable.excerpt(Failure.reason(e), 120));
    } finally {
      queries.increment();
      queryNanos.add(System.nanoTime() - began);
      slots.release();
    }
  }

  private List<Series> read(int status, InputStream body) throws IOException {
    if (status != 200) {
      throw refusal(status, new String(body.readNBytes(4096), UTF_8));
    }
    try {
      return AnswerReader.read(body, config.mostSamples());
    } catch (QueryFailure e) {
      throw failure(e.remedy(), Failure.reason(e));
    }
  }

  private QueryFailure refusal(int status, String body) {
    Matcher error = Pattern.compile("\"error\"\\s*:\\s*\"(.*)\"", Pattern.DOTALL).matcher(body);
    String reason =
        error.find()
            ? error.group(1)
            : body.replaceAll("<[^>]*>", " ").replaceAll("\\s+", " ").strip();
    String problem =
        "answered HTTP " + status + (reason.isEmpty() ? "" : ": " + Printable.excerpt(reason, 200));
    if (status == 400
        || status == 413
        || status == 422
        || (status == 503 && body.contains("\"timeout\""))) {
      return failure(QueryFailure.Remedy.SMALLER_QUERY, problem);
    }
    if (status == 429 || status >= 500) {
      return failure(QueryFailure.Remedy.RETRY, problem);
    }
    return failure(
        QueryFailure.Remedy.NONE,
        problem
            + (status == 401 || status == 403
                ? ". Check prometheus.auth."
                : ". Check prometheus.url."));
  }

  private QueryFailure failure(QueryFailure.Remedy remedy, String problem) {
    return new QueryFailure(remedy, "Prometheus at " + config.url() + " " + problem);
  }
}
