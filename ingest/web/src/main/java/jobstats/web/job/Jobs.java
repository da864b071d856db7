package jobstats.web.job;

import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import jobstats.core.accounting.JobRecord;
import jobstats.core.accounting.JobRepository;
import jobstats.core.fault.Log;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;
import jobstats.core.sql.Database;
import jobstats.core.store.JobTable;
import jobstats.web.fault.Refusal;
import jobstats.web.identity.Passwd;
import jobstats.web.identity.Viewer;
import jobstats.web.identity.Visibility;

/** The only way to a job. Each method keeps to what a {@link Viewer} may see. */
public final class Jobs {
  /** A line of a list. */
  public record Listed(Attempt attempt, Cursor place) {}

  private final SqlRows rows;

  public Jobs(Database slurm, Passwd passwd, InstantSource clock, Log log) {
    rows =
        new SqlRows(
            new JobTable(slurm, clock),
            new JobNames(slurm, passwd, log),
            new SqlSteps(slurm, clock, log));
  }

  /**
   * The attempt that began at {@code start}, else the newest. Another's job is as unknown as none.
   */
  public VisibleJob find(Viewer viewer, String cluster, JobId id, OptionalLong start) {
    return attempt(viewer, cluster, id, start)
        .orElseThrow(
            () ->
                start.isEmpty()
                        && !repository(cluster, viewer.visibility(cluster), "")
                            .jobs(SqlCondition.of(id, false), false)
                            .isEmpty()
                    ? new Refusal(409, "job " + id + " has not started, so it has no data.")
                    : unknown(cluster, id));
  }

  /** Like {@link #find}, without the refusal. */
  public Optional<VisibleJob> attempt(Viewer viewer, String cluster, JobId id, OptionalLong start) {
    SqlJobRepository seen = repository(cluster, viewer.visibility(cluster), "");
    for (JobRecord job : seen.jobs(SqlCondition.of(id, false), true).reversed()) {
      List<Attempt> all = job.attempts();
      for (int at = all.size() - 1; at >= 0; at--) {
        Attempt one = all.get(at);
        if (start.isEmpty()
            || one.rows().stream().anyMatch(row -> row.job().start() == start.getAsLong())) {
          boolean goesOn =
              at < all.size() - 1 || job.isWaiting() || one.state() == JobState.REQUEUED;
          return Optional.of(new VisibleJob(one, all.subList(0, at), goesOn, seen));
        }
      }
    }
    return Optional.empty();
  }

  public static Refusal unknown(String cluster, JobId id) {
    return Refusal.notFound("job " + id + " is unknown on " + cluster + ", or is not yours.");
  }

  /** Up to {@code limit} attempts that follow {@code after}. */
  public List<Listed> list(Search search, Optional<Cursor> after, int limit) {
    return scan(search, after, false, limit).limit(limit).toList();
  }

  /** The place after which the {@code limit} jobs before {@code first} follow; empty at the top. */
  public Optional<Cursor> before(Search search, Cursor first, int limit) {
    return scan(search, Optional.of(first), true, limit + 1)
        .skip(limit)
        .findFirst()
        .map(Listed::place);
  }

  /** Every attempt of the search, read a piece at a time as the stream is consumed. */
  public Stream<Attempt> scan(Search search) {
    return scan(search, Optional.empty(), false, SqlJobRepository.SCAN_ROWS).map(Listed::attempt);
  }

  /** The attempts of these rows that the search still finds, in the same order. */
  public List<Attempt> again(Search search, List<RowId> ids) {
    return listed(search, repository(search).again(search.query(), ids))
        .map(Listed::attempt)
        .toList();
  }

  /** All that is visible on a cluster. */
  public JobRepository seen(String cluster, Visibility visibility) {
    return repository(cluster, visibility, "");
  }

  SqlRows rows() {
    return rows;
  }

  private Stream<Listed> scan(Search search, Optional<Cursor> start, boolean backwards, int size) {
    return listed(
        search, repository(search).scan(search.query(), JobTable.STARTED, start, backwards, size));
  }

  private static Stream<Listed> listed(Search search, Stream<SqlJobRepository.Hit> hits) {
    return hits.flatMap(
        hit ->
            search.query().attempts(hit.job()).stream()
                .filter(one -> RowId.of(one).key() == hit.place().key())
                .map(one -> new Listed(one, hit.place())));
  }

  private SqlJobRepository repository(Search search) {
    return repository(search.cluster(), search.visibility(), search.namePart());
  }

  private SqlJobRepository repository(String cluster, Visibility visibility, String namePart) {
    return new SqlJobRepository(rows, cluster, SqlCondition.of(visibility, namePart));
  }
}
