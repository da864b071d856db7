package jobstats.insight.guard;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The cancellations that are due and are not made, as there are more than {@code max_cancels}.
 *
 * @param everyone whether they are all that are due, and not just those of users with too many
 */
record Withheld(List<Action> actions, boolean everyone) {
  /** Stands for all users. */
  static final String EVERYONE = "*";

  /**
   * A user with too many is held back alone. If the others still have too many together, all are.
   *
   * @param soon the jobs that are about to be due: a broken exporter's can fall due over two passes
   */
  static Withheld among(List<Action> due, List<CoveredJob> soon, int maxCancels) {
    Map<String, Long> counts =
        Stream.concat(due.stream().map(Action::covered), soon.stream())
            .collect(Collectors.groupingBy(CoveredJob::user, Collectors.counting()));
    long others =
        counts.values().stream().filter(count -> count <= maxCancels).reduce(0L, Long::sum);
    return others > maxCancels || maxCancels == 0
        ? new Withheld(due, true)
        : new Withheld(
            due.stream()
                .filter(action -> counts.getOrDefault(action.covered().user(), 0L) > maxCancels)
                .toList(),
            false);
  }

  boolean isEmpty() {
    return actions.isEmpty();
  }

  /** Whose cancellations these are, or {@link #EVERYONE}. */
  Set<String> users() {
    return everyone
        ? Set.of(EVERYONE)
        : actions.stream().map(action -> action.covered().user()).collect(Collectors.toSet());
  }

  /** Those of {@code due} that go ahead. */
  List<Action> othersOf(List<Action> due) {
    Set<String> users = users();
    return everyone
        ? List.of()
        : due.stream().filter(action -> !users.contains(action.covered().user())).toList();
  }
}
