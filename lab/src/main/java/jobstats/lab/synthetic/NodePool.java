package jobstats.lab.synthetic;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/** Hands out whole nodes, so that no two jobs overlap on one. Jobs must come in order of start. */
final class NodePool {
  private record Booking(Host host, long until) {}

  private final String prefix;
  private final Queue<Booking> bookings =
      new PriorityQueue<>(Comparator.comparingLong(Booking::until));
  private int size;

  NodePool(String prefix) {
    this.prefix = prefix;
  }

  List<Host> take(int count, long start, long end) {
    List<Host> hosts = new ArrayList<>();
    while (hosts.size() < count) {
      Booking first = bookings.peek();
      hosts.add(
          first != null && first.until() < start
              ? bookings.remove().host()
              : Host.named(prefix + "%03d".formatted(++size)));
    }
    hosts.forEach(host -> bookings.add(new Booking(host, end)));
    return List.copyOf(hosts);
  }
}
