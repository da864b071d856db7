package jobstats.web.http;

import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.core.config.ServerUrl;
import jobstats.core.fault.Failure;
import jobstats.core.file.AtomicFile;
import jobstats.core.file.TextFile;
import jobstats.core.process.Command;

/** {@code jobstats-web.socket}, with which systemd holds the port while the server is down. */
public final class SocketUnit {
  private static final String NAME = "jobstats-web.socket";
  private static final Pattern OPTION = Pattern.compile(" --config[= ](/\\S+)");
  private static final Pattern VARIABLE = Pattern.compile("[= ]JOBSTATS_CONFIG=(/\\S+)");

  private SocketUnit() {}

  /** The file that a site's own lines in the service name, if they do. */
  public static Optional<Path> serviceConfig() {
    String service = systemctl("show", "--property=ExecStart,Environment", "jobstats-web.service");
    return Stream.of(OPTION, VARIABLE)
        .flatMap(pattern -> pattern.matcher(service).results())
        .findFirst()
        .map(found -> Path.of(found.group(1)));
  }

  /** Moves the socket to {@code listen} by a drop-in under {@code units}, unless it is there. */
  public static void update(Path units, InetSocketAddress listen) {
    Path file = units.resolve(NAME + ".d/10-listen.conf");
    String wanted = dropIn(spelt(listen));
    if (wanted.equals(
        Files.exists(file) ? TextFile.readUtf8(file, 4096) : dropIn(ServerUrl.USUAL_LISTEN))) {
      return;
    }
    try {
      Files.createDirectories(file.getParent());
    } catch (IOException e) {
      throw Failure.of("cannot make " + file.getParent(), e);
    }
    AtomicFile.replace(file, wanted);
    systemctl("daemon-reload");
    // The socket waits for the unit that runs this, so this cannot wait for the socket.
    systemctl("try-restart", "--no-block", NAME);
  }

  /** Whether this process was handed a listening socket, which then has to be on {@code listen}. */
  static boolean isInherited(InetSocketAddress listen) {
    try {
      if (!(System.inheritedChannel() instanceof ServerSocketChannel channel)) {
        return false;
      }
      SocketAddress address = channel.getLocalAddress();
      String held = address instanceof InetSocketAddress inet ? spelt(inet) : "" + address;
      if (!held.equals(spelt(listen))) {
        throw new Failure(
            "%s listens on %s, but server.listen asks for %s. Remove any ListenStream of your own from it. Then run `systemctl daemon-reload` and restart the socket."
                .formatted(NAME, held, spelt(listen)));
      }
      return true;
    } catch (IOException e) {
      throw Failure.of("cannot take the socket from " + NAME, e);
    }
  }

  /** A bare port means every address of IPv4 and IPv6, which is what Java makes of 0.0.0.0. */
  private static String spelt(InetSocketAddress address) {
    InetAddress host = address.getAddress();
    if (host.isAnyLocalAddress()) {
      return Integer.toString(address.getPort());
    }
    return (host instanceof Inet6Address ? "[%s]:%s" : "%s:%s")
        .formatted(host.getHostAddress(), address.getPort());
  }

  private static String dropIn(String address) {
    return """
    # Written by jobstats-web-address.service from server.listen.
    [Socket]
    ListenStream=
    ListenStream=%s
    """
        .formatted(address);
  }

  private static String systemctl(String... arguments) {
    Path program =
        Command.find("systemctl").orElseThrow(() -> new Failure("cannot find systemctl."));
    return new Command(
            Stream.concat(Stream.of(program.toString()), Stream.of(arguments)).toList(),
            Map.of(),
            Duration.ofSeconds(45))
        .run();
  }
}
