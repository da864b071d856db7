package jobstats.cli.web;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.posix.Self;
import jobstats.core.process.Getent;

/** Without TLS, only the owner of its port tells the server from a user who poses as it. */
final class PlainPort {
  /** Those below are root's and the services'. */
  private static final long FIRST_USER = 1000;

  private PlainPort() {}

  /**
   * Fails if the listener is an ordinary user's, unless that is the caller, as with an SSH tunnel,
   * or the owner of one of {@code files}. A free port fails too, or someone could take it in
   * between.
   */
  static void requireTrusted(URI url, List<Path> files) throws IOException {
    if (!url.getScheme().equalsIgnoreCase("http") || !PortOwners.HERE.areKnown()) {
      return;
    }
    int port = url.getPort() < 0 ? 80 : url.getPort();
    Set<Long> owners =
        PortOwners.HERE.of(new InetSocketAddress(InetAddress.getByName(url.getHost()), port));
    if (owners.isEmpty()) {
      throw new ConnectException("Connection refused");
    }
    for (long uid : owners) {
      if (uid >= FIRST_USER
          && uid != Self.uid()
          && files.stream().noneMatch(file -> owns(uid, file))) {
        throw new Failure(
            "the port of %s is held by the user %s, not by jobstats-web, so nothing was sent. Tell your administrators."
                .formatted(url, Printable.of(Getent.name(uid))));
      }
    }
  }

  private static boolean owns(long uid, Path file) {
    try {
      return Integer.toUnsignedLong((Integer) Files.getAttribute(file, "unix:uid")) == uid;
    } catch (IOException _) {
      return false;
    }
  }
}
