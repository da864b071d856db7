package jobstats.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLContext;
import jobstats.core.fault.Failure;
import jobstats.core.file.TextFile;
import jobstats.node.collect.CollectorThreads;
import jobstats.node.collect.Exposition;

/** Serves some of the series at {@code /metrics}. */
final class MetricsPort implements AutoCloseable {
  private static final int THREADS = 3;

  private final Set<Exposition.Part> parts;
  private final CollectorThreads collectors;
  private final Optional<Path> passwordFile;
  private final HttpServer server;

  MetricsPort(
      InetSocketAddress address,
      Set<Exposition.Part> parts,
      NodeSettings settings,
      CollectorThreads collectors) {
    this.parts = parts;
    this.collectors = collectors;
    this.passwordFile = settings.passwordFile();
    // In seconds. A client that stalls must not keep a thread.
    System.setProperty("sun.net.httpserver.maxReqTime", "10");
    System.setProperty("sun.net.httpserver.maxRspTime", "10");
    System.setProperty("jdk.httpserver.maxConnections", "64");
    System.setProperty("sun.net.httpserver.nodelay", "true");
    try {
      server =
          settings.tls().isPresent()
              ? secured(address, settings.tls().get())
              : HttpServer.create(address, 0);
    } catch (IOException e) {
      throw new Failure(
          "cannot listen on port %s: %s. Stop the exporter that has it, or choose another."
              .formatted(address.getPort(), Failure.reason(e)),
          e);
    }
    server.setExecutor(
        Executors.newFixedThreadPool(THREADS, Thread.ofPlatform().name("http").daemon().factory()));
    server.createContext("/", this::serve);
    server.start();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private static HttpServer secured(InetSocketAddress address, SSLContext tls) throws IOException {
    HttpsServer server = HttpsServer.create(address, 0);
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    return server;
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      if (!isAdmitted(exchange)) {
        exchange.getResponseHeaders().set("WWW-Authenticate", "Basic realm=\"jobstats-node\"");
        exchange.sendResponseHeaders(401, -1);
      } else if (!exchange.getRequestURI().getPath().equals("/metrics")) {
        exchange.sendResponseHeaders(404, -1);
      } else {
        // A scrape's own garbage is the peak of the process, so it is not to lie on top of older.
        System.gc();
        Exposition series = new Exposition(parts);
        collectors.scrape(series);
        exchange
            .getResponseHeaders()
            .set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
        exchange.sendResponseHeaders(200, 0);
        try (Writer out =
            new BufferedWriter(
                new OutputStreamWriter(exchange.getResponseBody(), UTF_8), 1 << 15)) {
          series.writeTo(out);
        }
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  /** Under any user name. The file is read each time, so that the password can be changed. */
  private boolean isAdmitted(HttpExchange exchange) {
    if (passwordFile.isEmpty()) {
      return true;
    }
    String header =
        Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst("Authorization"), "");
    try {
      String pair =
          new String(Base64.getDecoder().decode(header.replaceFirst("(?i)^Basic +", "")), UTF_8);
      return MessageDigest.isEqual(
          pair.substring(pair.indexOf(':') + 1).getBytes(UTF_8),
          TextFile.secret(passwordFile.get()).getBytes(UTF_8));
    } catch (IllegalArgumentException | Failure _) {
      return false;
    }
  }
}
