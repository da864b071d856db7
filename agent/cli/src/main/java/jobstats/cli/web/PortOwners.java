package jobstats.cli.web;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Asks the kernel whose socket would get a connection to an address of this host. */
record PortOwners(Path tables) {
  static final PortOwners HERE = new PortOwners(Path.of("/proc/net"));

  private static final String LISTENING = "0A";

  private record Socket(InetSocketAddress address, long uid) {}

  boolean areKnown() {
    return Files.isReadable(tables.resolve("tcp"));
  }

  /** The uids; none if nothing listens. A socket on the very address goes before one on all. */
  Set<Long> of(InetSocketAddress address) throws IOException {
    List<Socket> sockets = listening("tcp");
    sockets.addAll(listening("tcp6"));
    Set<Long> exact = owners(sockets, address::equals);
    return exact.isEmpty()
        ? owners(
            sockets,
            bound -> bound.getPort() == address.getPort() && bound.getAddress().isAnyLocalAddress())
        : exact;
  }

  private static Set<Long> owners(List<Socket> sockets, Predicate<InetSocketAddress> wanted) {
    return sockets.stream()
        .filter(socket -> wanted.test(socket.address()))
        .map(Socket::uid)
        .collect(Collectors.toSet());
  }

  private List<Socket> listening(String name) throws IOException {
    List<Socket> sockets = new ArrayList<>();
    Path file = tables.resolve(name);
    if (Files.notExists(file)) {
      return sockets;
    }
    try (BufferedReader table = Files.newBufferedReader(file)) {
      table.readLine();
      for (String line = table.readLine(); line != null; line = table.readLine()) {
        String[] fields = line.strip().split(" +", -1);
        if (fields[3].equals(LISTENING)) {
          sockets.add(new Socket(address(fields[1]), Long.parseLong(fields[7])));
        }
      }
    }
    return sockets;
  }

  /** 0100007F:212A is 127.0.0.1:8490, as the address is in words of the processor's byte order. */
  private static InetSocketAddress address(String field) throws IOException {
    int colon = field.indexOf(':');
    ByteBuffer bytes = ByteBuffer.allocate(colon / 2).order(ByteOrder.nativeOrder());
    for (int at = 0; at < colon; at += 8) {
      bytes.putInt(Integer.parseUnsignedInt(field, at, at + 8, 16));
    }
    return new InetSocketAddress(
        InetAddress.getByAddress(bytes.array()), Integer.parseInt(field.substring(colon + 1), 16));
  }
}
