package jobstats.web.job;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import jobstats.core.job.Attempt;
import jobstats.web.state.SlowAnswer;

/**
 * One page's worth of a search. A place is a value for the argument {@code after}.
 *
 * @param skipped how many jobs lie before these
 * @param previous finds the place of the page before, which is empty for the first page
 * @param sorting how far a sort has come; empty in the usual order
 */
public record Slice(
    List<Attempt> jobs,
    long skipped,
    Supplier<Optional<String>> previous,
    Optional<String> next,
    Optional<SlowAnswer<Ranking>> sorting) {
  /** In the usual order. Slurm's index cannot count, so the caller says what was skipped. */
  public static Slice newest(
      Jobs jobs, Search search, Optional<String> after, long skipped, int limit) {
    List<Jobs.Listed> entries = jobs.list(search, after.map(Cursor::parse), limit + 1);
    return new Slice(
        entries.stream().limit(limit).map(Jobs.Listed::attempt).toList(),
        skipped,
        () ->
            entries.stream()
                .findFirst()
                .flatMap(first -> jobs.before(search, first.place(), limit))
                .map(Cursor::text),
        entries.size() > limit
            ? Optional.of(entries.get(limit - 1).place().text())
            : Optional.empty(),
        Optional.empty());
  }

  /** It has no jobs until the first ranking has come. */
  public static Slice sorted(
      Jobs jobs, Search search, SlowAnswer<Ranking> sorting, Optional<String> after, int limit) {
    if (sorting.unlessRefused().isEmpty()) {
      return new Slice(List.of(), 0, Optional::empty, Optional.empty(), Optional.of(sorting));
    }
    Ranking ranking = sorting.value().orElseThrow();
    int skipped = after.map(ranking::rowsBefore).orElse(0);
    return new Slice(
        jobs.again(search, ranking.rows(skipped, limit)),
        skipped,
        () -> ranking.placeAfter(skipped - limit),
        ranking.placeAfter(skipped + limit),
        Optional.of(sorting));
  }

  /** Whether a sort has yet to give its first result. */
  public boolean isAwaited() {
    return sorting.filter(answer -> answer.value().isEmpty()).isPresent();
  }

  /** Whether the search has more jobs than a sort keeps. */
  public boolean isCut() {
    return sorting.flatMap(SlowAnswer::value).filter(Ranking::isCut).isPresent();
  }
}
