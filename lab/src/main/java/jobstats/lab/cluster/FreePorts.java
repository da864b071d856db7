package jobstats.lab.cluster;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.BitSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import jobstats.core.fault.Failure;

/** Finds loopback ports below the range that the kernel hands to clients. */
public final class FreePorts {
  /** A port looks free before its server starts, and while a test has that stopped. */
  private static final BitSet GIVEN = new BitSet();

  private FreePorts() {}

  /** The first of {@code count} free ports in a row. This process is given none twice. */
  public static synchronized int block(int count) {
    int first =
        ThreadLocalRandom.current()
            .ints(100, 20_000, 32_000)
            .filter(base -> GIVEN.get(base, base + count).isEmpty())
            .filter(base -> IntStream.range(base, base + count).allMatch(FreePorts::isFree))
            .findFirst()
            .orElseThrow(() -> new Failure("found no " + count + " free ports on loopback"));
    GIVEN.set(first, first + count);
    return first;
  }

  private static boolean isFree(int port) {
    // It does not listen, as a child that another thread starts can keep the socket for a moment.
    try (Socket socket = new Socket()) {
      socket.setReuseAddress(true);
      socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
      return true;
    } catch (IOException _) {
      return false;
    }
  }
}
