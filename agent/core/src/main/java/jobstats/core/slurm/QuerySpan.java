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
    // All are as long, so that no cut is so recent that a job's end before it may yet be recorded.
    long count = Math.ceilDiv(until - from, step);
    return LongStream.range(0, count)
        .mapToObj(
            i ->
                new QuerySpan(
                    from + (until - from) * i / count, from + (until - from) * (i + 1) / count))
        .toList();
  }

  /** sacct adds a second to a span that ends now. */
  static long step(Duration longest) {
    return Math.max(1, longest.toSeconds() - 1);
  }
}
