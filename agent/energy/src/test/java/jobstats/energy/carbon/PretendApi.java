package jobstats.energy.carbon;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The British API's rules on a loopback port: 100 g/kWh in each hour's first half, 300 in its
 * second.
 */
final class PretendApi implements AutoCloseable {
  final List<String> calls = new CopyOnWriteArrayList<>();
  private final HttpServer server;
  private volatile Optional<String> body = Optional.empty();
  private volatile int status = 200;

  PretendApi() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::handle);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Answers every call with {@code text}, whose single quotes stand for double ones. */
  void answer(int code, String text) {
    status = code;
    body = Optional.of(text);
  }

  private void handle(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    calls.add(path);
    byte[] bytes =
        body.orElseGet(() -> range(path)).replace('\'', '"').getBytes(StandardCharsets.UTF_8);
    try (exchange) {
      exchange.sendResponseHeaders(status, bytes.length);
      exchange.getResponseBody().write(bytes);
    }
  }

  private static String range(String path) {
    String[] parts = path.replace("/regional", "").split("/", -1);
    OffsetDateTime from = OffsetDateTime.parse(parts[2]);
    boolean forecast = parts[3].equals("fw48h");
    OffsetDateTime to = forecast ? from.plusDays(2) : OffsetDateTime.parse(parts[3]);
    if (from.plusDays(13).isBefore(to) || (!forecast && from.getYear() != to.getYear())) {
      return "{'error':{'message':'range'}}";
    }
    boolean regional = path.startsWith("/regional");
    StringJoiner periods = new StringJoiner(",", "[", "]");
    for (long end = Math.ceilDiv(from.toEpochSecond(), 1800) * 1800;
        end <= to.toEpochSecond();
        end += 1800) {
      String intensity = ",'intensity':{'forecast':" + (end % 3600 == 0 ? 300 : 100) + "}";
      String mix = ",'generationmix':[{'fuel':'gas','perc':40},{'fuel':'wind','perc':60}]";
      periods.add(
          "{'from':'"
              + BritishAnswer.spelling(end - 1800)
              + "','to':'"
              + BritishAnswer.spelling(end)
              + "'"
              + (regional ? intensity + mix : parts[1].equals("generation") ? mix : intensity)
              + "}");
    }
    return regional
        ? "{'data':{'regionid':12,'data':" + periods + "}}"
        : "{'data':" + periods + "}";
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
