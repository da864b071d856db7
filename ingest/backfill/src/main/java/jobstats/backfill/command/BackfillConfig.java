package jobstats.backfill.command;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.config.Config;
import jobstats.core.config.Setting;

/**
 * The {@code backfill} section.
 *
 * @param clusters those to work on without {@code -c}
 * @param grace how long a job's samples may still arrive
 * @param budget how long a regular pass may go on starting batches
 */
public record BackfillConfig(
    List<String> clusters,
    Path stateDir,
    Duration grace,
    Duration budget,
    Duration interval,
    InetSocketAddress listen) {
  private static final Pattern ADDRESS =
      Pattern.compile("(?:\\[([0-9A-Fa-f:.]+)]|([A-Za-z0-9_.-]*)):(\\d{1,5})");

  public static BackfillConfig of(Config config) {
    Setting section =
        config
            .root()
            .get("backfill")
            .withKeys("clusters", "state_dir", "grace", "budget", "interval", "listen");
    return new BackfillConfig(
        section.get("clusters").texts(),
        section.get("state_dir").optionalFile().orElse(Path.of("/var/lib/jobstats-ingest")),
        section.get("grace").duration(Duration.ofHours(1)),
        section.get("budget").positiveDuration(Duration.ofMinutes(3)),
        section.get("interval").positiveDuration(Duration.ofMinutes(4)),
        address(section.get("listen")));
  }

  private static InetSocketAddress address(Setting setting) {
    Matcher parts = ADDRESS.matcher(setting.text("127.0.0.1:8491").strip());
    int port = parts.matches() ? Integer.parseInt(parts.group(3)) : 0;
    if (port < 1 || port > 65_535) {
      throw setting.expected("a host and a port, such as 127.0.0.1:8491");
    }
    String host = Objects.requireNonNullElse(parts.group(1), parts.group(2));
    return InetSocketAddress.createUnresolved(host.isEmpty() ? "127.0.0.1" : host, port);
  }
}
