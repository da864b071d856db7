package jobstats.web.job;

import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import jobstats.core.fault.Log;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;
import jobstats.core.job.Row;
import jobstats.core.job.SlurmCounts;
import jobstats.core.sql.Database;
import jobstats.core.store.JobTable;
import jobstats.core.store.RowKeys;
import jobstats.insight.advice.History;
import jobstats.web.fault.Refusal;
import jobstats.web.identity.Passwd;
import jobstats.web.identity.Viewer;
import jobstats.web.identity.Visibility;

/**
 * The only way to a job. Each method asks the {@link Viewer}, or keeps to a {@link Search}'s sight.
 */
public final class Jobs {
  private static final int SCAN_ROWS = 500;

  private final JobTable table;

  private final JobNames names;
  private final InstantSource clock;

  public Jobs(Database slurm, Passwd passwd, InstantSource clock, Log log) {
    this.table = new JobTable(slurm, clock);

    this.names = new JobNames(slurm, passwd, log);
    this.clock = clock;
  }

  /**
   * The attempt that began at {@code start}, else the newest. Another's job is as unknown as none.
   */
  public VisibleJob find(Viewer viewer, String cluster, JobId id, OptionalLong start) {
    return attempt(viewer, cluster, id, start)
        .orElseThrow(
            () ->
                start.isEmpty()
                        && !visible(viewer, cluster, SqlCondition.of(id).and("j.deleted = 0"))
                            .isEmpty()
                    ? new Refusal(409, "job " + id + " has not started, so it has no data.")
                    : unknown(cluster, id));
  }

  /** Like {@link #find}, without the refusal. */
  public Optional<VisibleJob> attempt(Viewer viewer, String cluster, JobId id, OptionalLong start) {
    List<JobHead> heads =
        visible(viewer, cluster, SqlCondition.of(id).and(SqlCondition.LAST_OF_ATTEMPT));
    List<VisibleJob> all = entries(cluster, heads, viewer.sight(cluster));
    int at = 0;
    while (at < all.size()
        && start.isPresent()
        && all.get(at).attempt().rows().stream()
            .noneMatch(row -> row.job().start() == start.getAsLong())) {
      at++;
    }
    List<Attempt> earlier = new ArrayList<>();
    for (int i = at + 1;
        i < all.size()
            && all.get(i).uid() == all.get(at).uid()
            && all.get(i)
                .attempt()
                .state()
                .goesOnAfter(
                    Math.min(heads.get(i - 1).submitted(), all.get(i - 1).job().start())
                        - all.get(i).job().end());
        i++) {
      earlier.addFirst(all.get(i).attempt());
    }
    boolean later =
        at > 0
            && at < all.size()
            && all.get(at - 1).uid() == all.get(at).uid()
            && all.get(at)
                .attempt()
                .state()
                .goesOnAfter(heads.get(at - 1).submitted() - all.get(at).job().end());
    return all.stream()
        .skip(at)
        .findFirst()
        .map(
            job ->
                new VisibleJob(
                    inFull(job),
                    earlier,
                    later || job.attempt().state() == JobState.REQUEUED,
                    job.uid(),
                    job.place(),
                    job.sight()));
  }

  public static Refusal unknown(String cluster, JobId id) {
    return Refusal.notFound("job " + id + " is unknown on " + cluster + ", or is not yours.");
  }

  /** Up to {@code limit} jobs that follow {@code after}. */
  public List<VisibleJob> list(Search search, Optional<Cursor> after, int limit) {
    return page(search, after, limit);
  }

  /** The place after which the {@code limit} jobs before {@code first} follow; empty at the top. */
  public Optional<Cursor> before(Search search, Cursor first, int limit) {
    SqlCondition matching = SqlCondition.of(search);
    String order = "j.time_end, j.time_eligible, j.job_db_inx LIMIT ";
    List<JobHead> heads = new ArrayList<>();
    if (first.end() > 0) {
      heads.addAll(
          heads(
              search.cluster(),
              index(search),
              matching.and("j.time_end < ?", search.lastEnd()).before(first),
              order + (limit + 1)));
    }
    if (heads.size() <= limit && search.hasRunning(clock.instant().getEpochSecond())) {
      SqlCondition running = matching.and("j.time_end = 0");
      heads.addAll(
          heads(
              search.cluster(),
              index(search),
              first.end() > 0 ? running : running.before(first),
              order + (limit + 1 - heads.size())));
    }
    return heads.stream().skip(limit).findFirst().map(JobHead::place);
  }

  /** Every job of the search, read a piece at a time as the stream is consumed. */
  public Stream<VisibleJob> scan(Search search) {
    return pages(search).flatMap(List::stream);
  }

  /**
   * The attempts of the owner's jobs that have this one's name, from a year before it, as far as
   * its viewer sees them.
   */
  Stream<List<Attempt>> namesakes(VisibleJob job) {
    Search search =
        new Search(
            job.job().cluster(),
            job.sight(),
            OptionalLong.of(job.uid()),
            Search.Rule.ENDED,
            job.job().start() - History.REACH.toSeconds(),
            Long.MAX_VALUE,
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.of(job.attempt().details().name()));
    return pages(search)
        .map(
            some ->
                some.stream()
                    .map(VisibleJob::attempt)
                    .filter(other -> other.details().name().equals(job.attempt().details().name()))
                    .toList());
  }

  JobTable table() {
    return table;
  }

  JobNames names() {
    return names;
  }

  Database database() {
    return table.database();
  }

  private Stream<List<VisibleJob>> pages(Search search) {
    return Stream.iterate(
        page(search, Optional.empty(), SCAN_ROWS),
        some -> !some.isEmpty(),
        some -> page(search, Optional.of(some.getLast().place()), SCAN_ROWS));
  }

  /** With what a list has no use for. */
  private Attempt inFull(VisibleJob job) {
    // Before Slurm 23.02 adds the column failed_node, that name means the outer NULL.
    RowKeys key = new RowKeys(List.of(job.place().key()));
    String sql =
        """
        SELECT j.submit_line,
          (SELECT (SELECT failed_node FROM %1$s o WHERE o.job_db_inx = j.job_db_inx)
           FROM (SELECT NULL AS failed_node) absent),
          j.system_comment
        FROM %1$s j WHERE j.job_db_inx IN (%2$s)\
        """
            .formatted(JobTable.nameOf(job.job().cluster()), key.sql());
    Attempt attempt = job.attempt();
    return table
        .database()
        .query(
            sql,
            key.parameters(),
            row ->
                new Attempt(
                    attempt.job(),
                    attempt
                        .details()
                        .with(JobHead.text(row, 1), JobHead.text(row, 2), JobHead.text(row, 3)),
                    attempt.rows(),
                    attempt.counts()))
        .stream()
        .findAny()
        .orElse(attempt);
  }

  private List<JobHead> visible(Viewer viewer, String cluster, SqlCondition condition) {
    return heads(cluster, "", condition, "j.time_submit DESC, j.time_start DESC").stream()
        .filter(head -> viewer.maySee(cluster, head.uid(), head.account()))
        .toList();
  }

  private List<VisibleJob> page(Search search, Optional<Cursor> after, int limit) {
    SqlCondition matching = SqlCondition.of(search);
    String index = index(search);
    String order = "j.time_eligible DESC, j.job_db_inx DESC LIMIT ";
    List<JobHead> heads = new ArrayList<>();
    long now = clock.instant().getEpochSecond();
    if (search.hasRunning(now) && after.map(place -> place.end() == 0).orElse(true)) {
      heads.addAll(
          heads(
              search.cluster(), index, matching.and("j.time_end = 0").after(after), order + limit));
    }
    if (heads.size() < limit) {
      SqlCondition ended =
          matching.and(
              "j.time_end >= ? AND j.time_end < ?", Math.max(1, search.from()), search.lastEnd());
      heads.addAll(
          heads(
              search.cluster(),
              index,
              ended.after(after.filter(place -> place.end() > 0)),
              "j.time_end DESC, " + order + (limit - heads.size())));
    }
    return entries(search.cluster(), heads, search.sight());
  }

  /** The optimiser would rather sort all of a user's rows than read these in order. */
  private static String index(Search search) {
    return search.uid().isPresent() ? " FORCE INDEX (sacct_def2)" : " FORCE INDEX (rollup2)";
  }

  private List<JobHead> heads(String cluster, String index, SqlCondition condition, String order) {
    String sql =
        "SELECT %s FROM %s j%s WHERE %s ORDER BY %s"
            .formatted(JobHead.COLUMNS, JobTable.nameOf(cluster), index, condition.sql(), order);
    return table.database().query(sql, condition.parameters(), row -> JobHead.of(row, 0));
  }

  /** The attempts whose last rows these are. */
  private List<VisibleJob> entries(String cluster, List<JobHead> heads, Visibility sight) {
    if (heads.isEmpty()) {
      return List.of();
    }
    List<Row> rows =
        table.withKeys(cluster, heads.stream().map(head -> head.place().key()).toList());
    Map<Long, List<Row>> byLastKey = new HashMap<>();
    rows.forEach(row -> byLastKey.put(row.key().orElseThrow(), List.of(row)));
    List<Long> resized = rows.stream().map(Row::job).filter(Job::resized).map(Job::rawId).toList();
    if (!resized.isEmpty()) {
      Comparator<Row> order =
          Comparator.comparingLong((Row row) -> row.job().rawId())
              .thenComparingLong(row -> row.job().start())
              .thenComparingLong(row -> row.job().end());
      Attempt.group(table.attempts(cluster, resized).stream().sorted(order).toList())
          .forEach(own -> byLastKey.put(own.getLast().key().orElseThrow(), own));
    }
    names.prefetch(heads);
    return heads.stream()
        .flatMap(
            head ->
                Stream.ofNullable(byLastKey.get(head.place().key()))
                    .map(
                        own ->
                            new VisibleJob(
                                Attempt.of(names.details(cluster, head), own, SlurmCounts.NONE),
                                List.of(),
                                false,
                                head.uid(),
                                head.place(),
                                sight)))
        .toList();
  }
}
