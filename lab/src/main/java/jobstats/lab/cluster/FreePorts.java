package jobstats.lab.cluster;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import jobstats.core.fault.Failure;

/** Finds loopback ports below the range that the kernel hands to clients. */
public final class FreePorts {
  private FreePorts() {}

  /** The first of {@code count} free ports in a row. */
  public static int block(int count) {
    return ThreadLocalRandom.current()
        .ints(100, 20_000, 32_000)
        .filter(base -> IntStream.range(base, base + count).allMatch(FreePorts::isFree))
        .findFirst()
        .orElseThrow(() -> new Failure("found no " + count + " free ports on loopback"));
  }

  private static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException _) {
      return false;
    }
  }
}
