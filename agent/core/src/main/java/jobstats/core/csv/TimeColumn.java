package jobstats.core.csv;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;

/** A column of times, whose cells together tell whether the day or the month comes first. */
public record TimeColumn(
    List<String> cells, ZoneId zone, BiFunction<Integer, String, Failure> error) {
  public List<Instant> read() {
    List<Instant> dayFirst = reading(true);
    List<Instant> monthFirst =
        cells.stream().allMatch(cell -> cell.startsWith("20") && cell.indexOf('-') == 4)
            ? dayFirst
            : reading(false);
    int row = Math.max(dayFirst.size(), monthFirst.size());
    if (row < cells.size()) {
      throw error.apply(
          row, Printable.quoted(cells.get(row)) + " is not a time such as 2025-01-31 12:00");
    }
    if (dayFirst.size() != monthFirst.size() || dayFirst.equals(monthFirst)) {
      return dayFirst.size() == row ? dayFirst : monthFirst;
    }
    if (unbroken(dayFirst) != unbroken(monthFirst)) {
      return unbroken(dayFirst) ? dayFirst : monthFirst;
    }
    row =
        IntStream.range(0, row)
            .filter(i -> !dayFirst.get(i).equals(monthFirst.get(i)))
            .findFirst()
            .orElseThrow();
    throw error.apply(
        row,
        Printable.quoted(cells.get(row))
            + " can have the day or the month first. Write dates as 2025-01-31.");
  }

  /** The times up to the first cell that is none. */
  private List<Instant> reading(boolean dayFirst) {
    List<Instant> times = new ArrayList<>();
    for (String cell : cells) {
      Optional<ZonedDateTime> time = TimeSpelling.parse(cell, dayFirst, zone);
      if (time.isEmpty()) {
        break;
      }
      // The hour that repeats when the clocks go back.
      boolean again = !times.isEmpty() && !time.get().toInstant().isAfter(times.getLast());
      times.add((again ? time.get().withLaterOffsetAtOverlap() : time.get()).toInstant());
    }
    return times;
  }

  /** Whether the times run through their days; the wrong reading jumps a month at midnight. */
  private static boolean unbroken(List<Instant> times) {
    List<Instant> sorted = times.stream().sorted().toList();
    return IntStream.range(1, sorted.size())
        .allMatch(i -> Duration.between(sorted.get(i - 1), sorted.get(i)).toHours() < 24);
  }
}
