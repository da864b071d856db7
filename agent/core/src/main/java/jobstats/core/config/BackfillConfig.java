package jobstats.core.config;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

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
        section.get("listen").address("127.0.0.1:8491"));
  }
}
