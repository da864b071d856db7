package jobstats.node.port;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Tells whose socket a connection from this host comes from, by the kernel's tables. */
final class SocketOwners {
  /** A table that changes while it is read can leave a line out. */
  private static final int TRIES = 3;

  private static final int UID = 7;
  private static final int INODE = 9;

  private record Connection(InetSocketAddress client, InetSocketAddress server) {}

  private record Table(String name, int addressBytes) {}

  /** Each takes milliseconds, so the one that had the last scraper comes first. */
  private List<Table> tables = List.of(new Table("tcp", 4), new Table("tcp6", 16));

  private final Lock turn = new ReentrantLock(true);

  /** One reading of the tables answers all that waited for it, as hundreds can come at once. */
  private final Map<Connection, CompletableFuture<OptionalLong>> waiting =
      new ConcurrentHashMap<>();

  /** Empty if the socket at {@code client} is not on this host, or has been closed. */
  OptionalLong uid(InetSocketAddress client, InetSocketAddress server) throws InterruptedException {
    if (!isBindable(client.getAddress())) {
      return OptionalLong.empty();
    }
    CompletableFuture<OptionalLong> answer =
        waiting.computeIfAbsent(new Connection(client, server), _ -> new CompletableFuture<>());
    turn.lockInterruptibly();
    try {
      if (!answer.isDone()) {
        Map<Connection, CompletableFuture<OptionalLong>> open = new HashMap<>(waiting);
        waiting.keySet().removeAll(open.keySet());
        for (int tries = 0; tries < TRIES && !open.isEmpty(); tries++) {
          search(tables.getFirst(), open);
          if (!open.isEmpty()) {
            tables = List.of(tables.getLast(), tables.getFirst());
            search(tables.getFirst(), open);
          }
        }
        open.values().forEach(unfound -> unfound.complete(OptionalLong.empty()));
      }
      return answer.getNow(OptionalLong.empty());
    } finally {
      turn.unlock();
    }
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

  /** Answers those of {@code open} that the table has, and takes them out. */
  private static void search(Table table, Map<Connection, CompletableFuture<OptionalLong>> open) {
    int addressBytes = table.addressBytes();
    Map<String, Connection> byEnds = new HashMap<>();
    for (Connection one : open.keySet()) {
      if (one.client().getAddress().getAddress().length <= addressBytes) {
        byEnds.put(
            spelt(one.client(), addressBytes) + " " + spelt(one.server(), addressBytes), one);
      }
    }
    int length = 2 * (2 * addressBytes + 5) + 1;
    // Not a channel, which would close for all if this one request were dropped.
    try (BufferedReader lines =
        new BufferedReader(new FileReader("/proc/self/net/" + table.name(), UTF_8))) {
      String line;
      while (!byEnds.isEmpty() && (line = lines.readLine()) != null) {
        int start = line.indexOf(": ") + 2;
        Connection found =
            byEnds.remove(line.substring(start, Math.min(line.length(), start + length)));
        if (found != null) {
          String[] fields = line.strip().split(" +", -1);
          // A socket that has been closed has no inode, and can show as root's.
          Objects.requireNonNull(open.remove(found))
              .complete(
                  fields[INODE].equals("0")
                      ? OptionalLong.empty()
                      : OptionalLong.of(Long.parseLong(fields[UID])));
        }
      }
    } catch (IOException _) {
      // A host without IPv6 has no such table.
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
