package jobstats.cli.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.cli.status.StatusFile;
import jobstats.cli.targets.TargetFile;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.file.TextFile;

/** Serves the files that the timers leave: their metrics, and the lists of targets. */
final class TimerMetricsServer implements AutoCloseable {
  private static final Pattern TARGETS = Pattern.compile("/targets/(\\w[\\w.-]*)\\.json");
  private static final String TEXT = "text/plain; version=0.0.4; charset=utf-8";

  private final Path targets;
  private final List<Path> directories;
  private final Log log;
  private final HttpServer server;

  TimerMetricsServer(InetSocketAddress address, Path targets, List<Path> others, Log log) {
    this.targets = targets;
    this.directories = Stream.concat(Stream.of(targets), others.stream()).distinct().toList();
    this.log = log;
    // The JDK's server has no other way to set its limits, and none by default.
    System.setProperty("sun.net.httpserver.maxReqTime", "10");
    System.setProperty("sun.net.httpserver.maxRspTime", "10");
    System.setProperty("jdk.httpserver.maxConnections", "32");
    try {
      server = HttpServer.create(address, 0);
    } catch (IOException e) {
      throw Failure.of("cannot listen on port " + address.getPort() + " (--listen)", e);
    }
    server.setExecutor(work -> Thread.ofPlatform().daemon().start(work));
    server.createContext("/", this::answer);
    server.start();
  }

  int port() {
    return server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = String.valueOf(exchange.getRequestURI().getPath());
      Matcher cluster = TARGETS.matcher(path);
      Optional<Path> list =
          Optional.of(cluster)
              .filter(Matcher::matches)
              .map(name -> new TargetFile(targets, name.group(1)).path())
              .filter(Files::exists);
      try {
        if (path.equals("/metrics")) {
          send(exchange, 200, TEXT, metrics());
        } else if (list.isPresent()) {
          send(exchange, 200, "application/json", read(list.get()));
        } else {
          send(
              exchange,
              404,
              TEXT,
              "There are /metrics, and /targets/CLUSTER.json once `jobstats targets` has run.\n");
        }
      } catch (Failure e) {
        // A scrape that fails raises an alert; one without the guard's series would not.
        log.warn(Failure.reason(e));
        send(exchange, 500, TEXT, "A file cannot be read. See journalctl -u jobstats-metrics.\n");
      }
    }
  }

  /** Without comments, as each cluster's file repeats them and the format allows them only once. */
  private String metrics() {
    return directories.stream()
        .flatMap(directory -> statusFiles(directory).stream())
        .flatMap(file -> read(file).lines())
        .filter(line -> !line.isEmpty() && !line.startsWith("#"))
        .sorted()
        .map(line -> line + "\n")
        .collect(Collectors.joining());
  }

  private static List<Path> statusFiles(Path directory) {
    try (Stream<Path> files = Files.list(directory)) {
      return files.filter(file -> file.toString().endsWith(StatusFile.SUFFIX)).toList();
    } catch (NoSuchFileException _) {
      return List.of();
    } catch (IOException e) {
      throw Failure.of("cannot read " + directory, e);
    }
  }

  private static String read(Path file) {
    return TextFile.readUtf8(file, TargetFile.MAX_BYTES);
  }

  private static void send(HttpExchange exchange, int status, String type, String text)
      throws IOException {
    byte[] body = exchange.getRequestMethod().equals("HEAD") ? new byte[0] : text.getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", type);
    exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
    exchange.getResponseBody().write(body);
  }
}
