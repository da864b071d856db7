package jobstats.core.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * The {@code epilog} section.
 *
 * @param startWorker false if the site runs the worker as a service
 */
public record EpilogConfig(
    Path spoolDir, int spoolLimit, Optional<Path> logFile, boolean startWorker, Duration handOver) {
  static EpilogConfig of(Setting section) {
    section.withKeys("spool_dir", "spool_limit", "log_file", "start_worker", "hand_over");
    return new EpilogConfig(
        section.get("spool_dir").optionalFile().orElse(Path.of("/var/spool/jobstats")),
        section.get("spool_limit").whole(20_000, 1, 1_000_000),
        section.get("log_file").optionalFile(),
        section.get("start_worker").flag(true),
        section.get("hand_over").positiveDuration(Duration.ofMinutes(5)));
  }
}
