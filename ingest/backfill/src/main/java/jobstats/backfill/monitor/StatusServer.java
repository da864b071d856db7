package jobstats.backfill.monitor;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.prometheus.client.exporter.common.TextFormat;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import jobstats.core.fault.Failure;

/** Serves {@code /metrics} and {@code /healthz}. */
public final class StatusServer implements AutoCloseable {
  private final HttpServer server;
  private final BackfillMetrics gauges;

  public StatusServer(InetSocketAddress address, BackfillMetrics gauges) {
    this.gauges = gauges;
    // The JDK's server has no other way to set its limits, and none by default.
    System.setProperty("sun.net.httpserver.maxReqTime", "10");
    System.setProperty("sun.net.httpserver.maxRspTime", "10");
    System.setProperty("jdk.httpserver.maxConnections", "64");
    try {
      server =
          HttpServer.create(
              new InetSocketAddress(
                  InetAddress.getByName(address.getHostString()), address.getPort()),
              0);
    } catch (IOException e) {
      throw new Failure(
          "cannot listen on %s:%s: %s. Check backfill.listen."
              .formatted(address.getHostString(), address.getPort(), Failure.reason(e)),
          e);
    }
    server.setExecutor(Thread.ofPlatform().daemon()::start);
    server.createContext("/", this::answer);
    server.start();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      List<String> faults = gauges.faults();
      switch (exchange.getRequestURI().getPath()) {
        case "/metrics" -> send(exchange, 200, gauges.text());
        case "/healthz" ->
            send(
                exchange,
                faults.isEmpty() ? 200 : 503,
                (faults.isEmpty() ? "ok" : String.join("\n", faults)) + "\n");
        case null, default -> send(exchange, 404, "There are /metrics and /healthz.\n");
      }
    }
  }

  private static void send(HttpExchange exchange, int status, String text) throws IOException {
    byte[] body =
        exchange.getRequestMethod().equals("HEAD")
            ? new byte[0]
            : text.getBytes(StandardCharsets.UTF_8);
    exchange.getResponseHeaders().set("Content-Type", TextFormat.CONTENT_TYPE_004);
    exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
    exchange.getResponseBody().write(body);
  }
}
