package jobstats.core.slurm;

import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import jobstats.core.fault.Failure;

/** The time that a call of sacct covers, in seconds since 1970. */
record QuerySpan(long from, long until) {
  /** Over a year of days, and about a minute of calls. */
  static final int MOST_PIECES = 400;

  private static final long DAY = 86_400;

  /** sacct takes no smaller number for a time. */
  private static final long EARLIEST = 1_000_000;

  private static final List<String> MONTHS =
      List.of("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec");
  private static final String TIME =
      "\\w{3} (" + String.join("|", MONTHS) + ") +(\\d\\d?) [\\d:]{8} (\\d{4})";
  private static final Pattern WINDOW = Pattern.compile("time window from " + TIME + " to " + TIME);

  /**
   * A span that covers the one which {@code sacct --verbose} names, whatever its time zone: from
   * the day before its first to the day after its last.
   */
  static Optional<QuerySpan> around(String verbose) {
    Matcher window = WINDOW.matcher(verbose);
    return window.find()
        ? Optional.of(new QuerySpan(midnight(window, 1) - DAY, midnight(window, 4) + 2 * DAY))
        : Optional.empty();
  }

  /** Seconds, as a local time can be ambiguous. */
  List<String> options() {
    return List.of(
        "--starttime=uts" + Math.max(EARLIEST, from), "--endtime=uts" + Math.max(EARLIEST, until));
  }

  /** Spans that follow each other without a gap, and that slurmdbd accepts under this limit. */
  List<QuerySpan> pieces(Duration longest) {
    long step = step(longest);
    if (Math.ceilDiv(until - from, step) > MOST_PIECES) {
      throw new Failure(
          "Slurm's MaxQueryTimeRange lets you read only a short time at once, and this span would"
              + " take over "
              + MOST_PIECES
              + " calls of sacct. Give a later start, for at most "
              + Math.max(1, MOST_PIECES * step / DAY - 4)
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

  private static long midnight(Matcher window, int group) {
    return DAY
        * LocalDate.of(
                Integer.parseInt(window.group(group + 2)),
                MONTHS.indexOf(window.group(group)) + 1,
                Integer.parseInt(window.group(group + 1)))
            .toEpochDay();
  }
}
