package jobstats.backfill.command;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import jobstats.backfill.scan.Span;
import jobstats.backfill.undo.UndoWriter;

/**
 * What the command line asks of each pass.
 *
 * @param days how far back to look; 0 is without limit
 * @param maxJobs for each cluster
 */
record PassOptions(
    Mode mode,
    List<String> clusters,
    int days,
    long maxJobs,
    boolean dryRun,
    boolean verbose,
    boolean progress,
    Optional<UndoWriter> undo) {
  /** Reaches into the future, as the controller's clock may be ahead of ours. */
  Span span(Instant now) {
    return new Span(
        days == 0 ? 0 : now.minus(Duration.ofDays(days)).getEpochSecond(),
        now.plus(Duration.ofDays(1)).getEpochSecond());
  }
}
