package jobstats.backfill.scan;

/** A range of jobs' end times, in seconds since 1970, with both ends included. */
public record Span(long oldest, long newest) {
  public Span {
    // A running job's end is 0.
    oldest = Math.max(1, oldest);
  }

  public boolean isEmpty() {
    return newest < oldest;
  }

  public boolean contains(long end) {
    return oldest <= end && end <= newest;
  }

  /** The part that is older than {@code end}. */
  public Span before(long end) {
    return new Span(oldest, Math.min(newest, end - 1));
  }
}
