package jobstats.node.port;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.slurm.SlurmSettings;
import jobstats.node.collect.Collector;
import jobstats.node.collect.Exposition;

/**
 * Who may read what Slurm does not show to every user: the names of programs, and the jobs where
 * {@code PrivateData} hides them. That is this host's services, the controllers, and what the site
 * allows. Names are looked up beside the scrapes, so a slow resolver delays none.
 */
public final class AllowedHosts implements Collector {
  private static final long RESOLVE_MILLIS = 60_000;

  /** What a client gets. */
  enum Admission {
    ALL,
    /** What Slurm shows to everyone. */
    WITHOUT_PROGRAMS,
    /** Nobody knows yet whether jobs are private, so it learns only what is wrong. */
    PROBLEMS,
    NOTHING
  }

  private final List<String> allowed;
  private final ServiceAccounts services;
  private final boolean hasPassword;
  private final Supplier<List<SlurmSettings>> settings;
  private final Map<String, List<AddressRange>> ranges = new ConcurrentHashMap<>();
  private final SocketOwners sockets = new SocketOwners();
  private long resolvedAt;

  /** {@code allowed} has hosts, addresses and networks. Giving any keeps all others out. */
  public AllowedHosts(
      List<String> allowed,
      ServiceAccounts services,
      boolean hasPassword,
      Supplier<List<SlurmSettings>> settings) {
    this.allowed = allowed;
    this.services = services;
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
    if (again) {
      resolvedAt = nowMillis;
      services.forget();
    }
    List<String> hosts = hasPassword && allowed.isEmpty() ? List.of() : hosts();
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

  /** {@code server} is the address that the client has connected to. */
  Admission admit(InetSocketAddress client, InetSocketAddress server) throws InterruptedException {
    InetAddress address = client.getAddress();
    boolean isThisHost =
        address.equals(server.getAddress()) || address.equals(InetAddress.getLoopbackAddress());
    boolean listed =
        isThisHost
            || ranges.values().stream()
                .flatMap(List::stream)
                .anyMatch(one -> one.contains(address));
    if (!listed && !allowed.isEmpty()) {
      return Admission.NOTHING;
    }
    if (hasPassword) {
      return Admission.ALL;
    }
    if (listed) {
      // A user of this host can connect from any of its addresses, also one that is listed.
      OptionalLong uid = sockets.uid(client, server);
      if (uid.isPresent()
          ? services.has(uid.getAsLong())
          : !isThisHost && !address.isLoopbackAddress()) {
        return Admission.ALL;
      }
    }
    List<SlurmSettings> known = settings.get();
    if (known.stream().anyMatch(SlurmSettings::hidesJobs)) {
      return Admission.NOTHING;
    }
    return known.isEmpty() ? Admission.PROBLEMS : Admission.WITHOUT_PROGRAMS;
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
