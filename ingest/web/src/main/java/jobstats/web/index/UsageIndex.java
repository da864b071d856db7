package jobstats.web.index;

import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import jobstats.core.accounting.JobScope;
import jobstats.core.config.Config;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.job.JobId;
import jobstats.insight.advice.WaitRange;
import jobstats.insight.usage.UsageConfig;
import jobstats.insight.usage.UsageFact;
import jobstats.insight.usage.UsageFacts;
import jobstats.insight.usage.UsageJob;
import jobstats.insight.usage.UsageKey;
import jobstats.insight.usage.UsagePeriod;
import jobstats.insight.usage.UsageQuestion;
import jobstats.insight.usage.UsageTally;
import jobstats.web.fault.Refusal;
import jobstats.web.identity.Visibility;
import jobstats.web.job.JobFeed;
import jobstats.web.state.ConcurrencyLimit;

/** Answers questions of usage, and follows Slurm's tables on a thread of its own. */
public final class UsageIndex implements AutoCloseable {
  private static final Duration LEAST_PAUSE = Duration.ofSeconds(5);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

  private final UsageStore store;
  private final IndexUpdater updater;
  private final ReadWriteLock lock = new ReentrantReadWriteLock();
  private final ConcurrencyLimit readers = new ConcurrencyLimit(2);
  private final UsageConfig config;
  private final InstantSource clock;
  private final Thread thread;
  private volatile boolean closed;

  public UsageIndex(
      Config site,
      Path directory,
      List<JobFeed> feeds,
      UsageFacts facts,
      InstantSource clock,
      Log log) {
    this.store =
        new UsageStore(
            new IndexFile(directory.resolve("usage.duckdb"), log), ZoneId.systemDefault());
    this.config = UsageConfig.of(site);
    this.clock = clock;
    this.updater =
        new IndexUpdater(
            site, store, feeds, facts, lock.writeLock(), clock, log.withoutRepeats(clock));
    thread = Thread.ofPlatform().daemon().name("usage index").unstarted(this::follow);
  }

  public void start() {
    thread.start();
  }

  /** Each scope is of another cluster. */
  public IndexAnswer ask(List<UsageScope> scopes, UsageQuestion question) {
    return ask(scopes, question, _ -> TablePart.whole(question.period()));
  }

  /** The first part of a table, or the one after an answer's {@link IndexAnswer#next}. */
  public IndexAnswer askPart(
      List<UsageScope> scopes, UsageQuestion question, Optional<String> after) {
    return ask(scopes, question, rows -> TablePart.of(rows, question, after));
  }

  /** Jobs of the question's period, which {@code ranking}'s group lies in. */
  public List<UsageJob> rank(List<UsageScope> scopes, UsageQuestion question, JobRanking ranking) {
    return reading(
        () ->
            isEmpty(scopes)
                ? List.of()
                : store.read(
                    scopes,
                    question,
                    running(scopes),
                    clock.instant().getEpochSecond(),
                    rows -> ranking.read(rows, question.period(), config)));
  }

  /** The ended attempts of a job that the viewer sees, the newest first. */
  public List<UsageFact> attemptsOf(String cluster, JobId id, Visibility viewer) {
    UsageScope scope = new UsageScope(cluster, viewer, JobScope.ALL);
    return reading(() -> isEmpty(List.of(scope)) ? List.of() : store.rowsOf(scope, id));
  }

  /** The newest attempts of the tasks or components that this id leads. */
  public List<UsageFact> partsOf(String cluster, JobId leader, Visibility viewer, int most) {
    UsageScope scope = new UsageScope(cluster, viewer, JobScope.ALL);
    return reading(() -> isEmpty(List.of(scope)) ? List.of() : store.partsOf(scope, leader, most));
  }

  public Freshness freshness(String cluster) {
    return updater.follower(cluster).freshness();
  }

  public UsageConfig config() {
    return config;
  }

  private IndexAnswer ask(
      List<UsageScope> scopes, UsageQuestion question, UsageStore.Reading<TablePart> parts) {
    return reading(() -> read(scopes, question, parts));
  }

  private <T> T reading(Supplier<T> read) {
    return readers.take(
        () -> {
          int generation = store.generation();
          lock.readLock().lock();
          try {
            return read.get();
          } catch (Failure e) {
            if (generation == store.generation()) {
              throw e;
            }
            // This question met the damage. Until the file is recovered, it is being filled.
            LockSupport.unpark(thread);
            return read.get();
          } finally {
            lock.readLock().unlock();
          }
        });
  }

  private boolean isEmpty(List<UsageScope> scopes) {
    return scopes.stream().allMatch(scope -> freshness(scope).updated() == 0);
  }

  /** A fault's own words can name the site's hosts and files, which are for its managers. */
  private Freshness freshness(UsageScope scope) {
    Freshness own = freshness(scope.cluster());
    return scope.visibility().everyone()
        ? own
        : own.failed(own.fault().map(_ -> "the server cannot follow Slurm's accounting just now."));
  }

  private List<UsageFact> running(List<UsageScope> scopes) {
    return scopes.stream()
        .flatMap(scope -> updater.follower(scope.cluster()).running().stream())
        .toList();
  }

  private IndexAnswer read(
      List<UsageScope> scopes, UsageQuestion question, UsageStore.Reading<TablePart> parts) {
    long now = clock.instant().getEpochSecond();
    List<Freshness> freshness = new ArrayList<>();
    List<String> gaps = new ArrayList<>();
    for (UsageScope scope : scopes) {
      freshness.add(freshness(scope));
      gaps.addAll(freshness.getLast().gaps(scope.cluster(), question.period(), now));
    }
    UsageTally tally = new UsageTally(question, config);
    if (freshness.stream().allMatch(own -> own.updated() == 0)) {
      return new IndexAnswer(tally, freshness, gaps, Optional.empty());
    }
    return store.read(
        scopes,
        question,
        running(scopes),
        now,
        rows -> {
          TablePart part = parts.from(rows);
          new IndexReader(rows, part, tally).read();
          return new IndexAnswer(tally, freshness, gaps, part.next());
        });
  }

  /** Empty if too few such jobs have started lately, or some may be missing. */
  public Optional<WaitRange> waitsOf(LikeJobs like, Visibility viewer) {
    long now = clock.instant().getEpochSecond();
    UsagePeriod lately =
        new UsagePeriod(now - WaitRange.DAYS * 86_400L, now + 1, ZoneId.systemDefault());
    Follower follower = updater.follower(like.cluster());
    if (!follower.freshness().gaps(like.cluster(), lately, now).isEmpty()) {
      return Optional.empty();
    }
    UsageQuestion question = UsageQuestion.table(lately, List.of(UsageKey.USER));
    return readers.take(
        () ->
            store.read(
                List.of(like.scope()),
                question,
                follower.running(),
                now,
                rows -> like.waits(rows, lately, viewer)));
  }

  /** Writes every ended attempt to {@code parquet}. */
  public void export(Path parquet) {
    if (!updater.isFilled()) {
      throw new Refusal(
          409,
          "the usage index is still being filled, so an export would lack jobs. Try again later.");
    }
    readers.take(
        () -> {
          store.export(parquet);
          return parquet;
        });
  }

  private void follow() {
    while (!closed) {
      long began = System.nanoTime();
      boolean behind = updater.round();
      // Slurm's database has at least nine tenths of the time to itself.
      LockSupport.parkNanos(
          behind
              ? 0
              : Math.clamp(
                  9 * (System.nanoTime() - began), LEAST_PAUSE.toNanos(), LONGEST_PAUSE.toNanos()));
    }
    updater.close();
  }

  /** What is being written then is rolled back, and read again at the next start. */
  @Override
  public void close() {
    closed = true;
    LockSupport.unpark(thread);
    try {
      thread.join(Duration.ofSeconds(5));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
