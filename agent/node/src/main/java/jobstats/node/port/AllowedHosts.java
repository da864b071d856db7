package jobstats.node.port;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.slurm.SlurmSettings;
import jobstats.node.collect.Collector;
import jobstats.node.collect.Exposition;

/**
 * Who may read the jobs where {@code PrivateData} hides them: this host, the controllers, and what
 * the site allows. Names are looked up beside the scrapes, so a slow resolver delays none.
 */
public final class AllowedHosts implements Collector {
  private static final long RESOLVE_MILLIS = 60_000;

  /** What a client gets. */
  enum Admission {
    ALL,
    /** Nobody knows yet whether jobs are private, so it learns only what is wrong. */
    PROBLEMS,
    NOTHING
  }

  private final List<String> allowed;
  private final boolean hasPassword;
  private final Supplier<List<SlurmSettings>> settings;
  private final Map<String, List<AddressRange>> ranges = new ConcurrentHashMap<>();
  private long resolvedAt;

  /** {@code allowed} has hosts, addresses and networks. Giving any keeps all others out. */
  public AllowedHosts(
      List<String> allowed, boolean hasPassword, Supplier<List<SlurmSettings>> settings) {
    this.allowed = allowed;
    this.hasPassword = hasPassword;
    this.settings = settings;
  }

  /** Refuses what is neither a host, an address nor a network. */
  public static List<String> parse(String list) {
    List<String> items = Stream.of(list.split("[,\\s]+", -1)).filter(s -> !s.isEmpty()).toList();
    items.forEach(AddressRange::parse);
    return items;
  }

  @Override
  public void sample(long nowMillis) {
    boolean again = Math.abs(nowMillis - resolvedAt) > RESOLVE_MILLIS;
    resolvedAt = again ? nowMillis : resolvedAt;
    List<String> hosts = isRestricted() ? hosts() : List.of();
    ranges.keySet().retainAll(hosts);
    for (String host : hosts) {
      if (again || !ranges.containsKey(host)) {
        ranges.put(host, resolve(host));
      }
    }
    List<String> unknown =
        allowed.stream().filter(host -> ranges.getOrDefault(host, List.of()).isEmpty()).toList();
    if (!unknown.isEmpty()) {
      throw new Failure("cannot look up " + String.join(", ", unknown) + " of --allow.");
    }
  }

  @Override
  public void write(Exposition out, long nowMillis) {}

  /** {@code local} is the address that the client has connected to. */
  Admission admit(InetAddress client, InetAddress local) {
    if (client.equals(local)
        || client.equals(InetAddress.getLoopbackAddress())
        || ranges.values().stream().flatMap(List::stream).anyMatch(one -> one.contains(client))) {
      return Admission.ALL;
    }
    return isRestricted()
        ? Admission.NOTHING
        : hasPassword || !settings.get().isEmpty() ? Admission.ALL : Admission.PROBLEMS;
  }

  private boolean isRestricted() {
    return !allowed.isEmpty()
        || (!hasPassword && settings.get().stream().anyMatch(SlurmSettings::hidesJobs));
  }

  private List<String> hosts() {
    return Stream.concat(
            allowed.stream(),
            settings.get().stream()
                .flatMap(known -> known.controllers().stream())
                .map(SlurmSettings.Host::address))
        .distinct()
        .toList();
  }

  /** A name keeps its addresses while it cannot be looked up. */
  private List<AddressRange> resolve(String host) {
    try {
      Optional<AddressRange> literal = AddressRange.parse(host);
      return literal.isPresent()
          ? List.of(literal.get())
          : Stream.of(InetAddress.getAllByName(host)).map(AddressRange::of).toList();
    } catch (UnknownHostException | Failure _) {
      return ranges.getOrDefault(host, List.of());
    }
  }
}
