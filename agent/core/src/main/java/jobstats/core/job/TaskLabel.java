package jobstats.core.job;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A label that may stand for many tasks: {@code 7_[1,4-8:2%2]} has 1, 4, 6 and 8, two at once. */
public record TaskLabel(String text) {
  private static final Pattern RANGE =
      Pattern.compile("[\\[,](\\d{1,9})(?:-(\\d{1,9})(?::([1-9]\\d{0,8}))?)?");
  private static final Pattern THROTTLE = Pattern.compile("%(\\d{1,9})");

  private record Range(long first, long last, long step) {}

  /** 1 for the label of any single job. */
  public long count() {
    return Math.max(1, ranges().mapToLong(one -> (one.last - one.first) / one.step + 1).sum());
  }

  /** Whether {@code id} is this label, or one of its tasks. */
  public boolean includes(JobId id) {
    String array = JobId.leaderOf(text) + "_";
    if (!id.text().startsWith(array) || text.equals(id.text())) {
      return text.equals(id.text());
    }
    long task = Long.parseLong(id.text().substring(array.length()));
    return ranges()
        .anyMatch(
            one -> task >= one.first && task <= one.last && (task - one.first) % one.step == 0);
  }

  /** How many tasks may run at once. */
  public Optional<Long> throttle() {
    return THROTTLE.matcher(text).results().map(most -> Long.valueOf(most.group(1))).findFirst();
  }

  private Stream<Range> ranges() {
    return RANGE
        .matcher(text)
        .results()
        .map(
            range ->
                new Range(
                    Long.parseLong(range.group(1)),
                    Long.parseLong(range.group(range.group(2) == null ? 1 : 2)),
                    range.group(3) == null ? 1 : Long.parseLong(range.group(3))));
  }
}
