package jobstats.backfill.scan;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one regular pass tells the next about a cluster. Losing it costs only time. */
public final class Bookmarks {
  private static final Duration FIRST_PAUSE = Duration.ofMinutes(10);
  private static final Duration LONGEST_PAUSE = Duration.ofDays(1);
  private static final int MAX_RETRIES = 20_000;

  private record Retry(long end, int tries, long due) {}

  private final Map<Long, Retry> retries = new HashMap<>();
  private long cursor;
  private long lastSuccess;

  /** What is left of {@code history} in this round through it; all of it, once a round is over. */
  public Span unread(Span history) {
    Span rest = history.before(cursor);
    return rest.isEmpty() ? history : rest;
  }

  /** Notes that history was read back to {@code end}. */
  public void readBackTo(long end) {
    cursor = end;
  }

  public Optional<Instant> lastSuccess() {
    return lastSuccess == 0 ? Optional.empty() : Optional.of(Instant.ofEpochSecond(lastSuccess));
  }

  public void succeeded(Instant now) {
    lastSuccess = now.getEpochSecond();
  }

  /** The candidates that are due. Forgets the slice's retries that are no longer candidates. */
  public List<Candidate> due(Span slice, List<Candidate> candidates, Instant now) {
    Set<Long> keys = candidates.stream().map(Candidate::key).collect(Collectors.toSet());
    retries
        .entrySet()
        .removeIf(
            entry -> slice.contains(entry.getValue().end()) && !keys.contains(entry.getKey()));
    return candidates.stream()
        .filter(candidate -> isDue(retries.get(candidate.key()), now.getEpochSecond()))
        .toList();
  }

  /** Retries at once, then after growing random pauses that take a bad job out of its batch. */
  public void postpone(Candidate row, Instant now) {
    Retry earlier = retries.get(row.key());
    if (earlier == null && retries.size() >= MAX_RETRIES) {
      return;
    }
    int tries = earlier == null ? 0 : Math.min(earlier.tries() + 1, 20);
    long longest = Math.min(LONGEST_PAUSE.toSeconds(), FIRST_PAUSE.toSeconds() << tries);
    long pause = tries == 0 ? 0 : ThreadLocalRandom.current().nextLong(longest / 4, longest);
    retries.put(row.key(), new Retry(row.end(), tries, now.getEpochSecond() + pause));
  }

  public void forget(Candidate row) {
    retries.remove(row.key());
  }

  /** Forgets the rows that no pass will look at again. */
  public void keepOnly(Span span) {
    retries.values().removeIf(retry -> !span.contains(retry.end()));
  }

  public List<Candidate> postponed() {
    return retries.entrySet().stream()
        .map(entry -> new Candidate(entry.getKey(), entry.getValue().end()))
        .toList();
  }

  String text() {
    StringBuilder text =
        new StringBuilder().append(cursor).append(' ').append(lastSuccess).append('\n');
    retries.forEach(
        (key, retry) ->
            text.append(key + " " + retry.end() + " " + retry.tries() + " " + retry.due() + "\n"));
    return text.toString();
  }

  /** Empty if {@code text} is not what {@link #text} writes. */
  static Optional<Bookmarks> parse(String text) {
    long[] numbers;
    try {
      numbers = Arrays.stream(text.strip().split("\\s+", -1)).mapToLong(Long::parseLong).toArray();
    } catch (NumberFormatException _) {
      return Optional.empty();
    }
    if (numbers.length % 4 != 2
        || numbers[0] < 0
        || numbers[1] < 0
        || numbers[1] > Instant.MAX.getEpochSecond()) {
      return Optional.empty();
    }
    Bookmarks marks = new Bookmarks();
    marks.cursor = numbers[0];
    marks.lastSuccess = numbers[1];
    for (int i = 2; i < numbers.length; i += 4) {
      marks.retries.put(
          numbers[i], new Retry(numbers[i + 1], Math.clamp(numbers[i + 2], 0, 20), numbers[i + 3]));
    }
    return Optional.of(marks);
  }

  /** A time beyond the longest pause was set by a wrong clock. */
  private static boolean isDue(@Nullable Retry retry, long now) {
    return retry == null || retry.due() <= now || retry.due() > now + LONGEST_PAUSE.toSeconds();
  }
}
