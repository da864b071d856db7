package jobstats.cli.setup;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import jobstats.cli.check.Controller;
import jobstats.cli.check.RefusedScrapes;
import jobstats.core.fault.Failure;
import jobstats.core.job.HostList;
import jobstats.core.posix.Self;
import jobstats.core.process.Deadline;

/** Has jobstats-node trust Prometheus with program names, and with jobs that PrivateData hides. */
record AllowSetup(Controller controller, URI prometheus) {
  private static final String COMMANDS =
      """
      file=/etc/default/jobstats-node
      grep -qs '^OPTIONS=' $file || printf '\\nOPTIONS=""\\n' >>$file
      grep -qE '^OPTIONS=.*--allow[ =]([^ ]*,)?HOST([^[:alnum:].:-]|$)' $file ||
        sed -i -E '/^OPTIONS=/ {s/--allow[ =]/&HOST,/; t; s/^OPTIONS=["\\x27]?/&--allow HOST /}' $file
      systemctl try-restart jobstats-node\
      """;
  private static final Duration LOOK_UP = Duration.ofSeconds(5);
  private static final int ANY_PORT = 9;

  /** For nodes that Prometheus is about to scrape. The exporter lets controllers in by itself. */
  Optional<SetupStep> before(Set<String> nodes) {
    String host = runsHere() ? Self.hostName() : host();
    boolean onController =
        controller.settings().controllers().stream()
            .anyMatch(one -> HostList.sameHost(one.name(), host) || one.address().equals(host));
    return onController ? Optional.empty() : Optional.of(step(nodes, host));
  }

  /** For nodes that turn it away. */
  Optional<SetupStep> after(RefusedScrapes refused) {
    return refused.targets().stream()
        .findFirst()
        .map(target -> step(refused.nodes(), runsHere() ? addressToward(target.url()) : host()));
  }

  private SetupStep step(Set<String> nodes, String host) {
    return SetupStep.byHand(
        "jobstats-node %s only to the hosts that it is told of. Run this as root on %s, with the address that Prometheus scrapes from if that is not %s, and again for each other Prometheus"
            .formatted(
                controller.settings().hidesJobs()
                    ? "shows the jobs that PrivateData hides"
                    : "shows program names",
                HostList.brief(nodes),
                host),
        COMMANDS.replace("HOST", host));
  }

  boolean runsHere() {
    return host().matches("localhost|127(\\.\\d+){3}|::1");
  }

  /** A URI's host has only letters, digits, dots, hyphens and colons, which the shell leaves be. */
  private String host() {
    return String.valueOf(prometheus.getHost()).replaceAll("[\\[\\]]|%.*", "");
  }

  /** A host with several networks has several addresses. Connecting over UDP sends nothing. */
  private static String addressToward(String url) {
    try {
      return Deadline.after(LOOK_UP)
          .await(
              () -> {
                try (DatagramSocket socket = new DatagramSocket(null)) {
                  socket.connect(InetAddress.getByName(URI.create(url).getHost()), ANY_PORT);
                  return socket.getLocalAddress().getHostAddress().replaceFirst("%.*", "");
                } catch (IOException | RuntimeException _) {
                  return Self.hostName();
                }
              });
    } catch (Failure _) {
      return Self.hostName();
    }
  }
}
