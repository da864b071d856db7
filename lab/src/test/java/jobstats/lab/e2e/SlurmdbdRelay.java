package jobstats.lab.e2e;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Stands between Slurm's commands and the real slurmdbd. It holds the first caller's second
 * question back until some other callers have asked their first, and so shows that they do not wait
 * for it.
 */
final class SlurmdbdRelay implements AutoCloseable {
  private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final AtomicInteger callers = new AtomicInteger();
  private final CountDownLatch others;
  private final int slurmdbdPort;
  private volatile boolean overtaken;

  SlurmdbdRelay(int slurmdbdPort, int otherCallers) throws IOException {
    this.slurmdbdPort = slurmdbdPort;
    this.others = new CountDownLatch(otherCallers);
    inBackground(
        () -> {
          while (true) {
            Socket caller = server.accept();
            boolean first = callers.getAndIncrement() == 0;
            inBackground(() -> relay(caller, first));
          }
        });
  }

  int port() {
    return server.getLocalPort();
  }

  int callers() {
    return callers.get();
  }

  /** Whether all the others asked while the first caller waited. */
  boolean wasOvertaken() {
    return overtaken;
  }

  @Override
  public void close() throws IOException {
    server.close();
  }

  /** Each message starts with its length. A caller's first one opens the connection. */
  private Void relay(Socket caller, boolean first) throws IOException, InterruptedException {
    try (caller;
        Socket slurmdbd = new Socket(InetAddress.getLoopbackAddress(), slurmdbdPort)) {
      inBackground(() -> slurmdbd.getInputStream().transferTo(caller.getOutputStream()));
      DataInputStream in = new DataInputStream(caller.getInputStream());
      for (int question = 0; ; question++) {
        int length = in.readInt();
        byte[] message =
            ByteBuffer.allocate(4 + length).putInt(length).put(in.readNBytes(length)).array();
        if (first && question == 2) {
          overtaken = others.await(15, TimeUnit.SECONDS);
        } else if (!first && question == 1) {
          others.countDown();
        }
        slurmdbd.getOutputStream().write(message);
      }
    }
  }

  /** The work ends with the fault of a closed socket. */
  private static void inBackground(Callable<?> work) {
    Thread.ofVirtual().start(new FutureTask<>(work));
  }
}
