package jobstats.core.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import jobstats.core.config.Access;
import jobstats.core.config.Durations;
import jobstats.core.fault.Failure;
import jobstats.core.file.TextFile;
import org.jspecify.annotations.Nullable;

/** Calls a server, with one deadline over the whole exchange. Redirects are not followed. */
public final class Http {
  private final Access access;
  private final Duration timeout;
  private final Executor threads =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());
  private @Nullable SSLSocketFactory tls;

  /** Reads the body of an answer, whatever its status. */
  @FunctionalInterface
  public interface Reading<T> {
    T read(int status, InputStream body) throws IOException;
  }

  public Http(Access access, Duration timeout) {
    this.access = access;
    this.timeout = timeout;
  }

  /** Gets {@code url}. A missed deadline is a {@link SocketTimeoutException}. */
  public <T> T get(URI url, Reading<T> reading) throws IOException {
    return withDeadline(open(url), Optional.empty(), reading);
  }

  /** Posts {@code form}. A missed deadline is a {@link SocketTimeoutException}. */
  public <T> T post(URI url, Map<String, String> form, Reading<T> reading) throws IOException {
    StringJoiner body = new StringJoiner("&");
    form.forEach((key, value) -> body.add(key + "=" + URLEncoder.encode(value, UTF_8)));
    return withDeadline(open(url), Optional.of(body.toString()), reading);
  }

  private static <T> T exchange(
      HttpURLConnection connection, Optional<String> form, Reading<T> reading) throws IOException {
    if (form.isPresent()) {
      connection.setDoOutput(true);
      connection.setRequestProperty("Content-Type", "application/x-www-form-urlencoded");
      try (OutputStream out = connection.getOutputStream()) {
        out.write(form.get().getBytes(US_ASCII));
      }
    }
    int status = connection.getResponseCode();
    if (status < 0) {
      throw new IOException("the answer is not HTTP");
    }
    try (InputStream body =
        status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
      return reading.read(
          status, body == null ? InputStream.nullInputStream() : untilInterrupted(body));
    }
  }

  /** An answer that trickles in would otherwise be read for ever, with nobody waiting for it. */
  private static InputStream untilInterrupted(InputStream body) {
    return new FilterInputStream(body) {
      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        if (Thread.currentThread().isInterrupted()) {
          throw new InterruptedIOException("interrupted");
        }
        return super.read(bytes, offset, length);
      }
    };
  }

  private HttpURLConnection open(URI url) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) url.toURL().openConnection();
    if (connection instanceof HttpsURLConnection secure) {
      secure.setSSLSocketFactory(tls());
    }
    // These only free the thread of an exchange that has already missed its deadline.
    int millis = Math.clamp(timeout.toMillis() + 1000, 1, Integer.MAX_VALUE);
    connection.setConnectTimeout(millis);
    connection.setReadTimeout(millis);
    connection.setInstanceFollowRedirects(false);
    connection.setRequestProperty("Accept", "application/json, */*");
    connection.setRequestProperty("User-Agent", "jobstats");
    access.headers().forEach(connection::setRequestProperty);
    // Read at every call, so that a long-lived service follows a rotated secret.
    access
        .bearerTokenFile()
        .ifPresent(
            file ->
                connection.setRequestProperty("Authorization", "Bearer " + TextFile.secret(file)));
    access
        .passwordFile()
        .ifPresent(
            file -> {
              byte[] pair =
                  (access.username().orElseThrow() + ":" + TextFile.secret(file)).getBytes(UTF_8);
              connection.setRequestProperty(
                  "Authorization", "Basic " + Base64.getEncoder().encodeToString(pair));
            });
    return connection;
  }

  private synchronized SSLSocketFactory tls() {
    if (tls == null) {
      tls = Tls.context(access.caFile(), access.certFile(), access.keyFile()).getSocketFactory();
    }
    return tls;
  }

  private <T> T withDeadline(
      HttpURLConnection connection, Optional<String> form, Reading<T> reading) throws IOException {
    FutureTask<T> task = new FutureTask<>(() -> exchange(connection, form, reading));
    threads.execute(task);
    try {
      return task.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException _) {
      throw new SocketTimeoutException("no full answer within " + Durations.format(timeout));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    } catch (ExecutionException e) {
      switch (e.getCause()) {
        case IOException fault -> throw fault;
        case Failure fault -> throw fault;
        case null, default -> throw new IOException(String.valueOf(e.getCause()), e);
      }
    } finally {
      if (task.cancel(true)) {
        // Hanging up lets the server drop the query. It can block, so nobody waits for it.
        threads.execute(connection::disconnect);
      }
    }
  }
}
