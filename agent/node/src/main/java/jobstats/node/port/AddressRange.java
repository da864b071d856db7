package jobstats.node.port;

import java.math.BigInteger;
import java.net.InetAddress;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;

/** The addresses that share their first {@code bits} with {@code start}. */
record AddressRange(InetAddress start, int bits) {
  private static final Pattern NETWORK = Pattern.compile("([^/]+)/(\\d{1,3})");
  private static final Pattern HOST = Pattern.compile("(?=.*[a-zA-Z])[\\w][\\w.-]{0,252}");

  static AddressRange of(InetAddress address) {
    return new AddressRange(address, 8 * address.getAddress().length);
  }

  /** An address, or a network such as {@code 10.1.0.0/16}. Empty for a host's name. */
  static Optional<AddressRange> parse(String text) {
    if (HOST.matcher(text).matches()) {
      return Optional.empty();
    }
    Matcher network = NETWORK.matcher(text);
    String address = network.matches() ? network.group(1) : text;
    try {
      AddressRange whole = of(InetAddress.ofLiteral(address));
      int bits = network.matches() ? Integer.parseInt(network.group(2)) : whole.bits();
      // Java would read 10.1 as 10.0.0.1.
      if (bits <= whole.bits() && address.matches(".*:.*|\\d+(\\.\\d+){3}")) {
        return Optional.of(new AddressRange(whole.start(), bits));
      }
    } catch (IllegalArgumentException _) {
      // It is refused below.
    }
    throw new Failure(
        Printable.quoted(text) + " is no host, address or network such as 10.1.0.0/16");
  }

  boolean contains(InetAddress address) {
    byte[] own = start.getAddress();
    byte[] other = address.getAddress();
    return own.length == other.length
        && new BigInteger(1, own).xor(new BigInteger(1, other)).bitLength()
            <= 8 * own.length - bits;
  }
}
