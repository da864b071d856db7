package jobstats.node.port;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Tells whose socket a connection from this host comes from, by the kernel's tables. */
final class SocketOwners {
  /** A table that changes while it is read can leave a line out. */
  private static final int TRIES = 3;

  private static final int UID = 7;
  private static final int INODE = 9;

  private SocketOwners() {}

  /** Empty if the socket at {@code client} is not on this host, or has been closed. */
  static OptionalLong uid(InetSocketAddress client, InetSocketAddress server) {
    OptionalLong uid = OptionalLong.empty();
    for (int tries = isBindable(client.getAddress()) ? TRIES : 0;
        tries > 0 && uid.isEmpty();
        tries--) {
      uid = uid("tcp", 4, client, server);
      if (uid.isEmpty()) {
        uid = uid("tcp6", 16, client, server);
      }
    }
    return uid;
  }

  /** This spares a scrape from another host the tables, which are slow to read on a large node. */
  private static boolean isBindable(InetAddress address) {
    try (Socket socket = new Socket()) {
      socket.bind(new InetSocketAddress(address, 0));
      return true;
    } catch (IOException e) {
      // Only this one failure proves that the address is another host's.
      return !String.valueOf(e.getMessage()).contains("assign requested address");
    }
  }

  private static OptionalLong uid(
      String table, int addressBytes, InetSocketAddress client, InetSocketAddress server) {
    if (client.getAddress().getAddress().length > addressBytes) {
      return OptionalLong.empty();
    }
    String ends = ": " + spelt(client, addressBytes) + " " + spelt(server, addressBytes) + " ";
    try (Stream<String> lines = Files.lines(Path.of("/proc/self/net", table), UTF_8)) {
      return lines
          .filter(line -> line.contains(ends))
          .map(line -> line.strip().split(" +", -1))
          // A socket that has been closed has no inode, and can show as root's.
          .filter(fields -> !fields[INODE].equals("0"))
          .mapToLong(fields -> Long.parseLong(fields[UID]))
          .findFirst();
    } catch (IOException | UncheckedIOException _) {
      return OptionalLong.empty();
    }
  }

  /** As in {@code 0100007F:245A}: words in the machine's byte order, and IPv4 mapped in IPv6. */
  private static String spelt(InetSocketAddress end, int addressBytes) {
    byte[] address = end.getAddress().getAddress();
    ByteBuffer words = ByteBuffer.allocate(addressBytes).order(ByteOrder.nativeOrder());
    if (address.length < addressBytes) {
      words.putShort(10, (short) -1);
    }
    words.put(Math.max(0, addressBytes - address.length), address);
    HexFormat hex = HexFormat.of().withUpperCase();
    StringBuilder text = new StringBuilder();
    while (words.hasRemaining()) {
      text.append(hex.toHexDigits(words.getInt()));
    }
    return text + ":" + hex.toHexDigits((short) end.getPort());
  }
}
