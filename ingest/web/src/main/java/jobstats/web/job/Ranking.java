package jobstats.web.job;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jobstats.insight.table.Cell;
import jobstats.web.fault.Refusal;

/**
 * The first jobs of a search in some order. Many are cached, so it keeps only two numbers of each.
 */
public final class Ranking {
  public static final int MOST_JOBS = 10_000;

  private static final Pattern PLACE = Pattern.compile("(\\d{1,5})-([0-9a-f]{1,16})");

  private final long[] keys;
  private final long[] rawIds;
  private final boolean cut;

  /** A row, with the value by which it is sorted. */
  public record Entry(RowId id, Cell value) {}

  /** Reads all entries, and holds at most twice {@link #MOST_JOBS}. Equal ones keep their order. */
  public Ranking(Stream<Entry> entries, Comparator<Cell> order) {
    List<Entry> best = new ArrayList<>();
    Runnable trim =
        () -> {
          best.sort(Comparator.comparing(Entry::value, order));
          // One more tells whether any were left out.
          best.subList(Math.min(best.size(), MOST_JOBS + 1), best.size()).clear();
        };
    entries.forEachOrdered(
        entry -> {
          best.add(entry);
          if (best.size() == 2 * MOST_JOBS) {
            trim.run();
          }
        });
    trim.run();
    cut = best.size() > MOST_JOBS;
    keys = best.stream().limit(MOST_JOBS).mapToLong(entry -> entry.id().key()).toArray();
    rawIds = best.stream().limit(MOST_JOBS).mapToLong(entry -> entry.id().rawId()).toArray();
  }

  /** Whether the search has more jobs than these. */
  public boolean isCut() {
    return cut;
  }

  /** Up to {@code limit} rows, after the first {@code skipped}. */
  public List<RowId> rows(int skipped, int limit) {
    return IntStream.range(skipped, Math.min(keys.length, skipped + limit))
        .mapToObj(at -> new RowId(keys[at], rawIds[at]))
        .toList();
  }

  /** The place that follows so many rows; empty at the top, and if no row follows. */
  public Optional<String> placeAfter(int rows) {
    return rows > 0 && rows < keys.length
        ? Optional.of(rows + "-" + Long.toHexString(keys[rows - 1]))
        : Optional.empty();
  }

  /**
   * How many rows lie before a place, which may be from an earlier ranking. It follows its row, so
   * that a job which came since repeats no other. Without that row, its number counts.
   */
  public int rowsBefore(String place) {
    Matcher parts = PLACE.matcher(place);
    if (!parts.matches()) {
      throw Refusal.badRequest("after must be the next of an earlier answer with the same sort.");
    }
    long key = Long.parseUnsignedLong(parts.group(2), 16);
    return IntStream.rangeClosed(1, keys.length)
        .filter(rows -> keys[rows - 1] == key)
        .findFirst()
        .orElse(Math.min(keys.length, Integer.parseInt(parts.group(1))));
  }
}
