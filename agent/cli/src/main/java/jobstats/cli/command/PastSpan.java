package jobstats.cli.command;

import java.time.Duration;
import java.time.Instant;

/** The time from -S to -E, in seconds since 1970. It is never empty, and ends now at the latest. */
public record PastSpan(long from, long until) {
  /** Without -S, the span is {@code usual} long. */
  public static PastSpan of(Options options, Instant now, Duration usual) {
    long until =
        Math.min(
            now.getEpochSecond(),
            SpanTime.seconds(options, "--endtime", now).orElse(Long.MAX_VALUE));
    long from = SpanTime.seconds(options, "--starttime", now).orElse(until - usual.toSeconds());
    if (from >= until) {
      throw new WrongUse("-S must be in the past, and before -E.");
    }
    return new PastSpan(from, until);
  }
}
