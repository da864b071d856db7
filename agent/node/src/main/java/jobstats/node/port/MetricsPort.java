package jobstats.node.port;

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
import java.util.EnumSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.SSLContext;
import jobstats.core.fault.Failure;
import jobstats.core.file.TextFile;
import jobstats.node.collect.CollectorThreads;
import jobstats.node.collect.DescriptorCollector;
import jobstats.node.collect.Exposition;

/** Serves some of the series at {@code /metrics}. */
public final class MetricsPort implements AutoCloseable {
  private static final int MOST_REQUESTS = 256;
  private static final String REFUSAL =
      "Only root and the system accounts of this node, the controllers, and those named in"
          + " jobstats-node's --allow or --allow-user may read its jobs.\n";

  private final Set<Exposition.Part> parts;
  private final SharedScrapes scrapes;
  private final Optional<Path> passwordFile;
  private final AllowedHosts hosts;
  private final HttpServer server;

  /** What stands between a client and the series. */
  public record Protection(
      Optional<SSLContext> tls, Optional<Path> passwordFile, AllowedHosts hosts) {}

  public MetricsPort(
      InetSocketAddress address,
      Set<Exposition.Part> parts,
      Protection protection,
      CollectorThreads collectors) {
    this.parts = parts;
    this.scrapes = new SharedScrapes(collectors::scrape);
    this.passwordFile = protection.passwordFile();
    this.hosts = protection.hosts();
    // Each of the two ports may use a quarter of the file descriptors.
    int connections = Math.clamp(DescriptorCollector.limit() / 4, 8, 4096);
    System.setProperty("jdk.httpserver.maxConnections", Integer.toString(connections));
    // In seconds. A client that stalls must not keep a thread.
    System.setProperty("sun.net.httpserver.maxReqTime", "10");
    System.setProperty("sun.net.httpserver.maxRspTime", "10");
    System.setProperty("sun.net.httpserver.nodelay", "true");
    try {
      server =
          protection.tls().isPresent()
              ? secured(address, protection.tls().get())
              : HttpServer.create(address, MOST_REQUESTS);
    } catch (IOException e) {
      throw new Failure(
          "cannot listen on port %s: %s. Stop the exporter that has it, or choose another."
              .formatted(address.getPort(), Failure.reason(e)),
          e);
    }
    server.setExecutor(new RequestThreads(Math.min(MOST_REQUESTS, connections / 2)));
    server.createContext("/", this::serve);
    server.start();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private static HttpServer secured(InetSocketAddress address, SSLContext tls) throws IOException {
    HttpsServer server = HttpsServer.create(address, MOST_REQUESTS);
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    return server;
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      AllowedHosts.Admission admission =
          hosts.admit(exchange.getRemoteAddress(), exchange.getLocalAddress());
      if (admission == AllowedHosts.Admission.NOTHING) {
        exchange.sendResponseHeaders(403, REFUSAL.length());
        exchange.getResponseBody().write(REFUSAL.getBytes(UTF_8));
      } else if (!hasPassword(exchange)) {
        exchange.getResponseHeaders().set("WWW-Authenticate", "Basic realm=\"jobstats-node\"");
        exchange.sendResponseHeaders(401, -1);
      } else if (!exchange.getRequestURI().getPath().equals("/metrics")) {
        exchange.sendResponseHeaders(404, -1);
      } else {
        Exposition series = scrapes.of(partsFor(admission));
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

  private Set<Exposition.Part> partsFor(AllowedHosts.Admission admission) {
    if (admission == AllowedHosts.Admission.PROBLEMS) {
      return Set.of(Exposition.Part.HEALTH);
    }
    Set<Exposition.Part> shown = EnumSet.copyOf(parts);
    if (admission != AllowedHosts.Admission.ALL) {
      shown.remove(Exposition.Part.PROGRAMS);
    }
    return shown;
  }

  /** Under any user name. The file is read each time, so that the password can be changed. */
  private boolean hasPassword(HttpExchange exchange) {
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
