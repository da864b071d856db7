package jobstats.backfill.monitor;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import jobstats.core.fault.Failure;
import jobstats.core.http.TextServer;
import jobstats.core.http.TextServer.TextReply;

/** Serves {@code /metrics} and {@code /healthz}. */
public final class StatusServer implements AutoCloseable {
  private static final int MOST_CONNECTIONS = 64;

  private final TextServer server;
  private final BackfillMetrics gauges;

  public StatusServer(InetSocketAddress address, BackfillMetrics gauges) {
    this.gauges = gauges;
    try {
      server =
          new TextServer(
              new InetSocketAddress(
                  InetAddress.getByName(address.getHostString()), address.getPort()),
              MOST_CONNECTIONS,
              this::answer);
    } catch (IOException e) {
      throw new Failure(
          "cannot listen on %s:%s: %s. Check backfill.listen."
              .formatted(address.getHostString(), address.getPort(), Failure.reason(e)),
          e);
    }
  }

  @Override
  public void close() {
    server.close();
  }

  private TextReply answer(String path) {
    List<String> faults = gauges.faults();
    return switch (path) {
      case "/metrics" -> TextReply.plain(200, gauges.text());
      case "/healthz" ->
          faults.isEmpty()
              ? TextReply.plain(200, "ok\n")
              : TextReply.plain(503, String.join("\n", faults) + "\n");
      default -> TextReply.plain(404, "There are /metrics and /healthz.\n");
    };
  }
}
