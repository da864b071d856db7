package jobstats.lab.metrics;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;

/** Stands where a metrics server would, on loopback. It fails on demand, or relays and counts. */
public final class FaultyServer implements AutoCloseable {
  private static final int DEADLINE_MILLIS = 120_000;

  private final HttpServer server;
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Optional<URI> upstream;
  private final AtomicInteger queries = new AtomicInteger();
  private final AtomicInteger underWay = new AtomicInteger();
  private final AtomicInteger mostAtOnce = new AtomicInteger();
  private final AtomicInteger largestAnswer = new AtomicInteger();
  private volatile Function<String, Optional<Fault>> rule = _ -> Optional.empty();

  private FaultyServer(Optional<URI> upstream, int port) {
    this.upstream = upstream;
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.setExecutor(threads);
    server.createContext("/", this::serve);
    server.start();
  }

  /** Answers every query with {@code fault}. */
  public static FaultyServer failing(Fault fault) {
    FaultyServer server = new FaultyServer(Optional.empty(), 0);
    server.fail(fault);
    return server;
  }

  /** Relays to {@code upstream} until it is told to fail. */
  public static FaultyServer proxying(URI upstream) {
    return proxying(upstream, 0);
  }

  /** The same on a port of the caller's choice, which must be free. */
  public static FaultyServer proxying(URI upstream, int port) {
    return new FaultyServer(Optional.of(upstream), port);
  }

  public URI url() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  /** Fails every query from now on. */
  public void fail(Fault fault) {
    failWhen(_ -> true, fault);
  }

  /**
   * From now on fails the queries whose decoded form passes {@code test}, and relays the others.
   */
  public void failWhen(Predicate<String> test, Fault fault) {
    rule = form -> test.test(form) ? Optional.of(fault) : Optional.empty();
  }

  /** Relays every query from now on. */
  public void heal() {
    rule = _ -> Optional.empty();
  }

  public int queries() {
    return queries.get();
  }

  /** The most queries that waited for the real server at one time. */
  public int mostAtOnce() {
    return mostAtOnce.get();
  }

  /** The size of the largest relayed answer, in bytes. */
  public int largestAnswer() {
    return largestAnswer.get();
  }

  @Override
  public void close() {
    closed.countDown();
    server.stop(0);
    threads.shutdownNow();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] form = exchange.getRequestBody().readAllBytes();
      queries.incrementAndGet();
      Optional<Fault> fault =
          rule.apply(
              URLDecoder.decode(new String(form, StandardCharsets.UTF_8), StandardCharsets.UTF_8));
      if (fault.isEmpty()) {
        send(exchange, relay(exchange.getRequestURI(), form), 0);
      } else if (fault.get() == Fault.HANG) {
        closed.await();
      } else {
        send(
            exchange,
            new Reply(fault.get().status, fault.get().body.getBytes(StandardCharsets.UTF_8)),
            fault.get() == Fault.CUT_OFF ? 1000 : 0);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private static void send(HttpExchange exchange, Reply reply, int missingBytes)
      throws IOException {
    exchange.sendResponseHeaders(reply.status, reply.body.length + (long) missingBytes);
    exchange.getResponseBody().write(reply.body);
    exchange.getResponseBody().flush();
  }

  private Reply relay(URI request, byte[] form) throws IOException {
    mostAtOnce.accumulateAndGet(underWay.incrementAndGet(), Math::max);
    try {
      String query = request.getRawQuery() == null ? "" : "?" + request.getRawQuery();
      HttpURLConnection connection =
          (HttpURLConnection)
              URI.create(upstream.orElseThrow() + request.getRawPath() + query)
                  .toURL()
                  .openConnection();
      connection.setConnectTimeout(DEADLINE_MILLIS);
      connection.setReadTimeout(DEADLINE_MILLIS);
      if (form.length > 0) {
        connection.setDoOutput(true);
        connection.getOutputStream().write(form);
      }
      int status = connection.getResponseCode();
      try (InputStream answer =
          status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
        byte[] body = answer == null ? new byte[0] : answer.readAllBytes();
        largestAnswer.accumulateAndGet(body.length, Math::max);
        return new Reply(status, body);
      }
    } finally {
      underWay.decrementAndGet();
    }
  }

  private static final class Reply {
    private final int status;
    private final byte[] body;

    Reply(int status, byte[] body) {
      this.status = status;
      this.body = body;
    }
  }
}
