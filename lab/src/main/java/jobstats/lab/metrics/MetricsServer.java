package jobstats.lab.metrics;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.lab.cluster.FreePorts;
import org.awaitility.Awaitility;
import org.jspecify.annotations.Nullable;

/** A real metrics server on a free loopback port. Its port and its data outlast a restart. */
public final class MetricsServer implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final Pattern QUERIES =
      Pattern.compile("(?m)^prometheus_http_requests_total\\{.*handler=\"/api/v1/query\"} (\\S+)$");

  private final Kind kind;
  private final Path directory;
  private final int port = FreePorts.block(1);
  private final Thread reaper = new Thread(this::close);
  private volatile @Nullable Process process;

  /** One make of server. */
  public interface Kind {
    /** Writes its configuration into {@code directory}, and returns the command that runs it. */
    List<String> prepare(Path directory, String address) throws IOException;

    /** The path that answers 200 once queries work. */
    String readyPath();

    /** The path that makes pushed samples visible, if they are not so at once. */
    default Optional<String> flushPath() {
      return Optional.empty();
    }
  }

  private MetricsServer(Kind kind, Path directory) {
    this.kind = kind;
    this.directory = directory;
  }

  /** A Prometheus that scrapes nothing. */
  public static MetricsServer start() {
    return start(PrometheusKind.PLAIN);
  }

  /**
   * A Prometheus that scrapes {@code target}, a {@code host:port}, and keeps the target's labels.
   */
  public static MetricsServer scraping(String target, Duration interval) {
    return start(PrometheusKind.PLAIN.scraping(target, interval));
  }

  /** Returns once the server answers queries. */
  public static MetricsServer start(Kind kind) {
    MetricsServer server;
    try {
      server = new MetricsServer(kind, Files.createTempDirectory("jobstats-metrics"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Runtime.getRuntime().addShutdownHook(server.reaper);
    try {
      server.restart();
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
    return server;
  }

  public URI url() {
    return URI.create("http://127.0.0.1:" + port);
  }

  /** What the server's process has used since its last start. */
  public Duration cpuTime() {
    return Objects.requireNonNull(process).info().totalCpuDuration().orElseThrow();
  }

  /** How many queries a Prometheus has answered since its last start. */
  public long queries() {
    try (InputStream metrics = get("/metrics")) {
      return QUERIES
          .matcher(new String(metrics.readAllBytes(), StandardCharsets.UTF_8))
          .results()
          .mapToLong(line -> Math.round(Double.parseDouble(line.group(1))))
          .sum();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A writer to this server. Close it to send the last samples. */
  public RemoteWrite writer() {
    return new RemoteWrite(url(), () -> kind.flushPath().ifPresent(this::reveal));
  }

  /** Shuts the server down in good order. */
  public void stop() {
    end(Process::destroy);
  }

  public long pid() {
    return Objects.requireNonNull(process).pid();
  }

  /** Ends the server as a crash would. */
  public void kill() {
    end(Process::destroyForcibly);
  }

  /** Stops the server if it runs, starts it, and waits until it answers. */
  public void restart() {
    stop();
    Path log = directory.resolve("server.log");
    try {
      Process started =
          new ProcessBuilder(kind.prepare(directory, "127.0.0.1:" + port))
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
      process = started;
      Awaitility.await("the metrics server")
          .atMost(PATIENCE)
          .pollInterval(Duration.ofMillis(25))
          .until(() -> !started.isAlive() || answers(kind.readyPath()));
      if (!started.isAlive()) {
        throw new IllegalStateException(
            "the metrics server did not start:\n" + Files.readString(log));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Ends the server and deletes its data. Its shutdown hook may do so at the same time. */
  @Override
  public synchronized void close() {
    kill();
    try {
      Runtime.getRuntime().removeShutdownHook(reaper);
    } catch (IllegalStateException _) {
      // The JVM is already exiting, and this is the hook.
    }
    try (Stream<Path> files = Files.exists(directory) ? Files.walk(directory) : Stream.empty()) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void end(Consumer<Process> signal) {
    Process running = process;
    if (running != null) {
      signal.accept(running);
      running.onExit().orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
      process = null;
    }
  }

  private void reveal(String path) {
    Awaitility.await(path).atMost(PATIENCE).pollDelay(Duration.ZERO).until(() -> answers(path));
  }

  private boolean answers(String path) {
    try {
      get(path).close();
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  private InputStream get(String path) throws IOException {
    URLConnection connection = url().resolve(path).toURL().openConnection();
    connection.setConnectTimeout(2000);
    connection.setReadTimeout(2000);
    return connection.getInputStream();
  }
}
