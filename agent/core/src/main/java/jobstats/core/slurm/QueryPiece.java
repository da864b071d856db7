package jobstats.core.slurm;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.accounting.JobQuery;
import jobstats.core.job.JobState;

/**
 * One call of sacct for a part of a query. Each row of the query is kept by exactly one piece.
 *
 * @param keeps is asked once of each job's row that the call gives
 */
record QueryPiece(JobQuery query, Predicate<SacctRow> keeps) {
  /** In a shorter span, too many of the jobs run in both halves. */
  private static final long LEAST_HALVED = Duration.ofDays(2).toSeconds();

  /** RUNNING also finds a row whose end was set by hand, and whose state was not. */
  private static final Set<JobState> STARTED_OR_ENDED =
      Stream.of(JobState.values())
          .filter(state -> state.isEnd() || state == JobState.RUNNING)
          .collect(Collectors.toUnmodifiableSet());

  static QueryPiece whole(JobQuery query) {
    return new QueryPiece(query, _ -> true);
  }

  /**
   * Two pieces to be asked at once if the query may find many jobs, and else itself. One call keeps
   * only one of MariaDB, slurmdbd and sacct at work at a time.
   *
   * <p>The cut is by a row's end. The first half names states, as slurmdbd would otherwise send
   * every job that waits in it, such as all later tasks of an array. So only the jobs that run at
   * the cut are sent twice. A span of the past stays whole, as RUNNING would make MariaDB read all
   * rows since. So does a query with steps, of which slurmdbd sends only those in the span.
   */
  static List<QueryPiece> halves(JobQuery query, List<Field> fields, long now) {
    if (!query.scope().users().isEmpty()
        || !query.ids().isEmpty()
        || !query.names().isEmpty()
        || !query.states().isEmpty()
        || query.until() < now
        || query.from() > now - LEAST_HALVED
        || fields.contains(Field.USAGE)
        || !fields.contains(Field.ELIGIBLE)) {
      return List.of(whole(query));
    }
    long cut = (query.from() + now) / 2;
    long until = query.until() == JobQuery.OPEN ? now + 1 : query.until();
    // With states, slurmdbd does not look at the eligible time, and RUNNING must end after the
    // start.
    Predicate<SacctRow> inFirst =
        row -> {
          long eligible = row.number(Field.ELIGIBLE);
          return endsBefore(row, cut)
              && row.end() >= query.from()
              && eligible > 0
              && eligible < until;
        };
    return List.of(
        new QueryPiece(query.between(query.from() - 1, cut).inStates(STARTED_OR_ENDED), inFirst),
        whole(query.between(cut, query.until())));
  }

  /** Pieces to be asked in turn, which slurmdbd accepts under this MaxQueryTimeRange. */
  static List<QueryPiece> within(JobQuery query, Duration longest, long now) {
    long until = Math.min(query.until(), now + 1);
    // A job that waited, say, in the span need not have done so in the piece in which it ends.
    boolean byEnd = query.states().stream().allMatch(JobState::isEnd);
    Set<List<Long>> kept = new HashSet<>();
    List<QueryPiece> pieces = new ArrayList<>();
    for (QuerySpan span : new QuerySpan(query.from(), until).pieces(longest)) {
      Predicate<SacctRow> endsHere = row -> span.until() == until || endsBefore(row, span.until());
      Predicate<SacctRow> isNew =
          row -> {
            List<Long> key = List.of(row.idKey(), row.submitted());
            return endsHere.test(row) ? !kept.contains(key) : kept.add(key);
          };
      pieces.add(
          new QueryPiece(query.between(span.from(), span.until()), byEnd ? endsHere : isNew));
    }
    return pieces;
  }

  /** Gives {@code sink} the rows that it keeps of its answer, each followed by its steps. */
  Consumer<SacctRow> filter(Consumer<SacctRow> sink) {
    return new Consumer<>() {
      private boolean keeping;

      @Override
      public void accept(SacctRow row) {
        keeping = row.isStep() ? keeping : keeps.test(row);
        if (keeping) {
          sink.accept(row);
        }
      }
    };
  }

  private static boolean endsBefore(SacctRow row, long time) {
    return row.end() > 0 && row.end() < time;
  }
}
