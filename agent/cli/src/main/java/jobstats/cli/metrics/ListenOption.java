package jobstats.cli.metrics;

import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.cli.command.Options;
import jobstats.cli.command.WrongUse;
import jobstats.core.fault.Printable;

/** An option that says where metrics are served. */
public final class ListenOption {
  private static final Pattern ADDRESS = Pattern.compile("\\[?(.*?)]?:(\\d{1,5})");

  private ListenOption() {}

  /** Empty for {@code off}. Without a host, it is every address. */
  public static Optional<InetSocketAddress> address(Options options, String name, String usual) {
    String text = options.value(name).orElse(usual);
    if (text.isEmpty() || text.equalsIgnoreCase("off")) {
      return Optional.empty();
    }
    Matcher parts = ADDRESS.matcher(text);
    int port = parts.matches() ? Integer.parseInt(parts.group(2)) : 0;
    if (port < 1 || port > 65_535) {
      throw new WrongUse(name + " must be HOST:PORT, :PORT or off, not " + Printable.quoted(text));
    }
    return Optional.of(
        parts.group(1).isEmpty()
            ? new InetSocketAddress(port)
            : new InetSocketAddress(parts.group(1), port));
  }
}
