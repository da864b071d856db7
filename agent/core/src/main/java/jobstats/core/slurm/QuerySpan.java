package jobstats.core.slurm;

import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import jobstats.core.fault.Failure;

/** The time that a call of sacct covers, in seconds since 1970. */
record QuerySpan(long from, long until) {
  /** Over a year of days, and about a minute of calls. */
  static final int MOST_PIECES = 400;

  private static final long DAY = 86_400;

  /** Spans that follow each other without a gap, and that slurmdbd accepts under this limit. */
  List<QuerySpan> pieces(Duration longest) {
    long step = step(longest);
    if (Math.ceilDiv(until - from, step) > MOST_PIECES) {
      throw new Failure(
          "Slurm's MaxQueryTimeRange lets you read only a short time at once, and this span would"
              + " take over "
              + MOST_PIECES
              + " calls of sacct. Give a later start, for at most "
              + Math.max(1, MOST_PIECES * step / DAY)
              + " days, or ask a Slurm operator, who has no such limit.");
    }
    return LongStream.iterate(from, start -> start < until, start -> start + step)
        .mapToObj(start -> new QuerySpan(start, Math.min(until, start + step)))
        .toList();
  }

  /** sacct adds a second to a span that ends now. */
  static long step(Duration longest) {
    return Math.max(1, longest.toSeconds() - 1);
  }
}
