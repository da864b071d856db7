package jobstats.backfill.command;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import jobstats.backfill.goal.AddEnergy;
import jobstats.backfill.goal.Compare;
import jobstats.backfill.goal.Goal;
import jobstats.backfill.goal.Summarise;
import jobstats.backfill.goal.Verdict;
import jobstats.backfill.monitor.BackfillMetrics;
import jobstats.backfill.monitor.ProgressReporter;
import jobstats.backfill.pass.BatchBisector;
import jobstats.backfill.pass.Limits;
import jobstats.backfill.pass.Pass;
import jobstats.backfill.pass.PassResult;
import jobstats.backfill.pass.SetUpCheck;
import jobstats.backfill.pass.VerdictRecorder;
import jobstats.backfill.scan.BookmarkFiles;
import jobstats.backfill.scan.Bookmarks;
import jobstats.backfill.scan.EndedJobs;
import jobstats.backfill.scan.Span;
import jobstats.core.config.BackfillConfig;
import jobstats.core.config.Config;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.pipeline.Pipeline;
import jobstats.core.prometheus.Prometheus;
import jobstats.core.slurm.Slurm;
import jobstats.core.store.Outcome;
import jobstats.core.store.Storage;
import jobstats.core.store.Store;
import jobstats.core.store.Write;
import jobstats.core.text.ProgressBar;
import jobstats.energy.job.EnergyPipeline;
import jobstats.service.program.Invocation;
import jobstats.service.sql.PooledDatabase;

/** Makes the passes of its {@link PassOptions}, one for each cluster. */
final class Backfill {
  private static final Duration RECENT = Duration.ofHours(24);

  /** One for each batch under way, and one to write. */
  private static final int CONNECTIONS = 4;

  private final PassOptions options;
  private final Config config;
  private final BackfillConfig settings;
  private final Invocation call;
  private final Log log;
  private final InstantSource clock;
  private final Prometheus prometheus;
  private final Pipeline pipeline;
  private final BookmarkFiles state;
  private final BackfillMetrics gauges = new BackfillMetrics();

  Backfill(PassOptions options, Config config, Invocation call, InstantSource clock) {
    this.options = options;
    this.config = config;
    this.settings = BackfillConfig.of(config);
    this.call = call;
    this.log = call.log();
    this.clock = clock;
    this.prometheus = new Prometheus(config.prometheus(), config.prometheus().access(), log);
    this.pipeline = EnergyPipeline.of(config, prometheus, log).patient();
    this.state = new BookmarkFiles(settings.stateDir(), log);
  }

  static Storage open(Config config, InstantSource clock, Log log) {
    return new Storage(
        config.store(),
        new Slurm(config.slurm(), log),
        login -> new PooledDatabase(login, CONNECTIONS),
        clock,
        log);
  }

  BackfillMetrics gauges() {
    return gauges;
  }

  /**
   * One pass over each cluster, and whether nothing failed. Connections last for one round, so a
   * new password needs no restart.
   */
  boolean round(BooleanSupplier stopping) {
    boolean succeeded = true;
    Set<String> told = new HashSet<>();
    Optional<String> outage = Optional.empty();
    try (Storage storage = open(config, clock, log)) {
      for (String cluster : options.clusters()) {
        PassResult result = new PassResult(cluster);
        Bookmarks marks = options.mode() == Mode.REGULAR ? state.of(cluster) : new Bookmarks();
        long queries = prometheus.queries();
        Duration queryTime = prometheus.queryTime();
        try {
          // Each further cluster would wait for the same timeout.
          outage.ifPresent(result::breakDown);
          if (outage.isEmpty()) {
            Optional<Store> store = safeStore(storage, result, told);
            if (store.isPresent()) {
              outage = pass(storage, store.get(), result, marks, stopping);
            }
          }
        } catch (Failure e) {
          result.breakDown(Failure.reason(e));
          log.debug(Failure.trace(e));
        }
        result.fault().filter(told::add).ifPresent(log::warn);
        conclude(result, marks);
        gauges.passEnded(
            result,
            marks.lastSuccess(),
            prometheus.queries() - queries,
            prometheus.queryTime().minus(queryTime),
            clock.instant());
        succeeded &= result.succeeded();
      }
    }
    return succeeded;
  }

  /**
   * Where the pass may write. If not to Slurm's database, the pass has failed, and only missing
   * summaries go to an external one: a later pass mirrors those, but not a replaced one.
   */
  private Optional<Store> safeStore(Storage storage, PassResult result, Set<String> told) {
    Optional<String> danger = storage.danger();
    if (danger.isEmpty() || options.dryRun() || options.mode() == Mode.COMPARE) {
      danger.filter(told::add).ifPresent(log::warn);
      return Optional.of(storage.store());
    }
    result.breakDown(danger.get());
    return storage
        .externalOnly()
        .filter(_ -> options.mode() == Mode.FILL || options.mode() == Mode.REGULAR);
  }

  /** Returns the pass's fault if Prometheus is down. */
  private Optional<String> pass(
      Storage storage, Store store, PassResult result, Bookmarks marks, BooleanSupplier stopping) {
    Goal goal = goal(store);
    BatchBisector bisector = new BatchBisector(goal, prometheus, clock);
    Instant began = clock.instant();
    EndedJobs jobs = new EndedJobs(storage.jobTable().orElseThrow(), result.cluster());
    Span span = options.span(began);
    boolean regular = options.mode() == Mode.REGULAR;
    long shown =
        options.progress() && !regular
            ? Math.min(options.maxJobs(), jobs.count(span, goal.condition()))
            : 0;
    ProgressReporter narrator =
        new ProgressReporter(
            call.out(), log, options.verbose(), new ProgressBar(call.err(), clock), shown);
    VerdictRecorder recorder =
        new VerdictRecorder(
            puts -> write(store, puts),
            new SetUpCheck(jobs, prometheus, began),
            result,
            marks,
            narrator,
            clock);
    Instant deadline =
        regular ? began.plus(settings.budget().dividedBy(options.clusters().size())) : Instant.MAX;
    Pass pass =
        new Pass(
            jobs,
            bisector,
            recorder,
            new Limits(options.maxJobs(), () -> clock.instant().isAfter(deadline), stopping));
    try {
      if (regular) {
        walkRecentAndHistory(pass, jobs, span, marks, began);
      } else {
        pass.walk(span);
      }
    } finally {
      narrator.finish();
    }
    return bisector.halt().filter(BatchBisector.Halt.DOWN::equals).flatMap(_ -> result.fault());
  }

  private static void walkRecentAndHistory(
      Pass pass, EndedJobs jobs, Span span, Bookmarks marks, Instant now) {
    marks.keepOnly(span);
    Span recent =
        new Span(Math.max(span.oldest(), now.minus(RECENT).getEpochSecond()), span.newest());
    Span history = marks.unread(span.before(recent.oldest()));
    if (pass.walk(recent).isEmpty() && !history.isEmpty()) {
      marks.readBackTo(pass.walk(jobs.firstSlice(history)).newest() + 1);
    }
  }

  private void conclude(PassResult result, Bookmarks marks) {
    marks.postponed().forEach(result::miss);
    if (result.fault().isEmpty()) {
      marks.succeeded(clock.instant());
    }
    if (options.mode() == Mode.REGULAR && !options.dryRun()) {
      state.save(result.cluster());
    }
    if (result.fault().isEmpty() || !result.isEmpty()) {
      call.out()
          .println(result.line(options.mode().outcomes()) + (options.dryRun() ? " (dry run)" : ""));
    }
  }

  private Goal goal(Store store) {
    return switch (options.mode()) {
      case FILL, REGULAR -> summarise(Summarise.Reach.MISSING, store);
      case REDO_NONE -> summarise(Summarise.Reach.MARKERS, store);
      case REDO_ALL -> summarise(Summarise.Reach.ALL, store);
      case REDO_ENERGY -> new AddEnergy(store, pipeline, prometheus, config);
      case COMPARE -> new Compare(store, pipeline);
    };
  }

  private Goal summarise(Summarise.Reach reach, Store store) {
    return new Summarise(reach, store, pipeline, config, settings.grace(), clock);
  }

  private List<Outcome> write(Store store, List<Verdict.Put> puts) {
    if (options.dryRun()) {
      boolean anySize = config.store().external().isPresent();
      return puts.stream()
          .map(
              put ->
                  anySize || put.comment().fitsColumn()
                      ? Outcome.STORED
                      : Outcome.tooLarge(put.comment()))
          .toList();
    }
    options.undo().ifPresent(undo -> undo.save(puts));
    return store.write(puts.stream().map(put -> new Write(put.row(), put.comment())).toList());
  }
}
