package jobstats.core.sql;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;

/** A Unix socket with the parts of {@link Socket} that Connector/J uses. */
final class UnixSocket extends Socket {
  private final SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX);
  private final java.nio.channels.Selector readiness = java.nio.channels.Selector.open();
  private volatile int timeoutMillis;

  UnixSocket(String path) throws IOException {
    try {
      // Without blocking, a server whose backlog is full refuses at once.
      channel.configureBlocking(false);
      channel.connect(UnixDomainSocketAddress.of(path));
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  @Override
  public InputStream getInputStream() {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        int count;
        while ((count = channel.read(ByteBuffer.wrap(bytes, offset, length))) == 0 && length > 0) {
          waitFor(SelectionKey.OP_READ);
        }
        return count;
      }
    };
  }

  @Override
  public OutputStream getOutputStream() {
    return new OutputStream() {
      @Override
      public void write(int one) throws IOException {
        write(new byte[] {(byte) one}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        ByteBuffer rest = ByteBuffer.wrap(bytes, offset, length);
        while (rest.hasRemaining()) {
          if (channel.write(rest) == 0) {
            waitFor(SelectionKey.OP_WRITE);
          }
        }
      }
    };
  }

  private void waitFor(int operation) throws IOException {
    channel.register(readiness, operation);
    if (readiness.select(_ -> {}, timeoutMillis) == 0) {
      throw new SocketTimeoutException("no answer within " + timeoutMillis + " ms");
    }
  }

  @Override
  public boolean isConnected() {
    return true;
  }

  @Override
  public void setSoTimeout(int millis) {
    timeoutMillis = millis;
  }

  @Override
  public int getSoTimeout() {
    return timeoutMillis;
  }

  @Override
  public void shutdownOutput() throws IOException {
    channel.shutdownOutput();
  }

  @Override
  public void close() throws IOException {
    try (channel;
        readiness) {
      super.close();
    }
  }
}
