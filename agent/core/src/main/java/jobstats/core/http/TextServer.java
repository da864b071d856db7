package jobstats.core.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.function.Function;

/** Answers each path with a short text, on a limited number of connections that cannot stall. */
public final class TextServer implements AutoCloseable {
  /** What one path answers. */
  public record TextReply(int status, String type, String text) {
    /** In the type of Prometheus's text format, which also suits a sentence. */
    public static TextReply plain(int status, String text) {
      return new TextReply(status, "text/plain; version=0.0.4; charset=utf-8", text);
    }
  }

  private final HttpServer server;

  /** A process can have only one, as the limits are the JDK's own settings. */
  public TextServer(
      InetSocketAddress address, int mostConnections, Function<String, TextReply> replies)
      throws IOException {
    // The JDK's server has no other way to set its limits, and none by default.
    System.setProperty("sun.net.httpserver.maxReqTime", "10");
    System.setProperty("sun.net.httpserver.maxRspTime", "10");
    System.setProperty("jdk.httpserver.maxConnections", Integer.toString(mostConnections));
    server = HttpServer.create(address, 0);
    server.setExecutor(work -> Thread.ofPlatform().daemon().start(work));
    server.createContext("/", exchange -> answer(exchange, replies));
    server.start();
  }

  public int port() {
    return server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private static void answer(HttpExchange exchange, Function<String, TextReply> replies)
      throws IOException {
    try (exchange) {
      TextReply reply = replies.apply(String.valueOf(exchange.getRequestURI().getPath()));
      byte[] body =
          exchange.getRequestMethod().equals("HEAD") ? new byte[0] : reply.text().getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", reply.type());
      exchange.sendResponseHeaders(reply.status(), body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
