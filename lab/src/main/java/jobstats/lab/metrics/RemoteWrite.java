package jobstats.lab.metrics;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Pushes series by the remote-write protocol. They can be queried after a close. */
public final class RemoteWrite implements AutoCloseable {
  private static final int REQUEST_BYTES = 2 << 20;
  private static final int DEADLINE_MILLIS = 120_000;

  private final URI endpoint;
  private final Protobuf request = new Protobuf();

  private final Runnable onClose;

  RemoteWrite(URI server, Runnable onClose) {
    this.onClose = onClose;
    this.endpoint = server.resolve("/api/v1/write");
  }

  /** Adds one series, whose {@code times} are in milliseconds since 1970 and ascend. */
  public void add(String name, Map<String, String> labels, long[] times, double[] values) {
    Map<String, String> sorted = new TreeMap<>(labels);
    sorted.put("__name__", name);
    Protobuf series = new Protobuf();
    sorted.forEach(
        (label, value) -> series.message(1, new Protobuf().text(1, label).text(2, value)));
    for (int i = 0; i < times.length; i++) {
      series.message(2, new Protobuf().real(1, values[i]).whole(2, times[i]));
    }
    request.message(1, series);
    if (request.size() > REQUEST_BYTES) {
      flush();
    }
  }

  public void flush() {
    if (request.size() == 0) {
      return;
    }
    try {
      HttpURLConnection connection = (HttpURLConnection) endpoint.toURL().openConnection();
      connection.setConnectTimeout(DEADLINE_MILLIS);
      connection.setReadTimeout(DEADLINE_MILLIS);
      connection.setDoOutput(true);
      connection.setRequestProperty("Content-Type", "application/x-protobuf");
      connection.setRequestProperty("Content-Encoding", "snappy");
      try (OutputStream out = connection.getOutputStream()) {
        out.write(snappy(request.take()));
      }
      int status = connection.getResponseCode();
      if (status / 100 != 2) {
        InputStream reason =
            Objects.requireNonNullElse(connection.getErrorStream(), InputStream.nullInputStream());
        throw new IOException(
            endpoint
                + " answered "
                + status
                + ": "
                + new String(reason.readNBytes(1000), StandardCharsets.UTF_8));
      }
      connection.getInputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    flush();
    onClose.run();
  }

  /** A snappy block of one literal: over loopback, compressing costs more than it saves. */
  private static byte[] snappy(byte[] plain) {
    byte[] length = new Protobuf().varint(plain.length).take();
    byte literalWithFourLengthBytes = (byte) (63 << 2);
    return ByteBuffer.allocate(length.length + 5 + plain.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(length)
        .put(literalWithFourLengthBytes)
        .putInt(plain.length - 1)
        .put(plain)
        .array();
  }
}
