package jobstats.epilog;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import jobstats.core.json.Json;

/**
 * One file of the spool.
 *
 * @param task its JSON, whose {@code kind} names the handler
 * @param time when it was left
 */
public record SpoolEntry(Path file, Json task, Instant time) {
  /** A text field of the task. */
  public String text(String key) {
    return task.at(key).text().orElse("");
  }

  public String cluster() {
    return text("cluster");
  }

  public long rawId() {
    return (long) task.at("job").number().orElse(0);
  }

  public boolean olderThan(Duration age, Instant now) {
    return !now.isBefore(time.plus(age));
  }
}
