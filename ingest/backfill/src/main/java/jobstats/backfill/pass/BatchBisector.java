package jobstats.backfill.pass;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import jobstats.backfill.goal.Goal;
import jobstats.backfill.goal.Verdict;
import jobstats.core.fault.Failure;
import jobstats.core.job.Row;
import jobstats.core.process.Deadline;
import jobstats.core.prometheus.Metrics;
import jobstats.core.prometheus.QueryFailure;

/**
 * Gets a goal's verdicts on batches. A failed query takes its whole batch with it, so while the
 * server itself answers, the batch is halved until the job at fault stands alone.
 */
public final class BatchBisector {
  /** Bounds the memory of a batch of wide jobs. */
  private static final int MAX_NODES = 10_000;

  /** Short enough to end a pass within a minute of a server's failure. */
  private static final Duration NO_PROGRESS = Duration.ofSeconds(15);

  /** Enough to single out a few jobs in each batch that is under way. */
  private static final int MAX_FAILURES_IN_A_ROW = 50;

  private static final Duration PROBE = Duration.ofSeconds(5);

  /** Why no more may be asked. */
  public enum Halt {
    /** The server does not answer even the least query. */
    DOWN,
    /** It does, but has failed every query about jobs for a while. */
    NO_PROGRESS
  }

  private final Goal goal;
  private final Metrics prometheus;
  private final InstantSource clock;
  private final AtomicInteger failuresInARow = new AtomicInteger();
  private volatile Instant lastProgress = Instant.MIN;
  private volatile Optional<Halt> halt = Optional.empty();

  public BatchBisector(Goal goal, Metrics prometheus, InstantSource clock) {
    this.clock = clock;
    this.goal = goal;
    this.prometheus = prometheus;
  }

  public Optional<Halt> halt() {
    return halt;
  }

  String condition() {
    return goal.condition();
  }

  static boolean isUnanswered(Verdict verdict) {
    return verdict instanceof Verdict.Fail fail && fail.cause() instanceof QueryFailure;
  }

  List<Verdict> judge(List<Row> rows) {
    return judge(rows, clock.instant());
  }

  private List<Verdict> judge(List<Row> rows, Instant began) {
    if (rows.isEmpty()) {
      return List.of();
    }
    if (rows.size() > 1
        && rows.stream().mapToLong(row -> row.job().allocation().nodes()).sum() > MAX_NODES) {
      return inHalves(rows, List.of(), began);
    }
    List<Verdict> verdicts = new ArrayList<>(goal.judge(rows));
    List<Verdict> unanswered = verdicts.stream().filter(BatchBisector::isUnanswered).toList();
    if (unanswered.isEmpty()
        || verdicts.stream()
            .anyMatch(verdict -> verdict instanceof Verdict.Put put && !put.comment().isMarker())) {
      lastProgress = clock.instant();
      failuresInARow.set(0);
    }
    if (!unanswered.isEmpty() && mayGoOn(began) && rows.size() > 1) {
      verdicts.removeIf(BatchBisector::isUnanswered);
      verdicts.addAll(inHalves(unanswered.stream().map(Verdict::row).toList(), unanswered, began));
    }
    return verdicts;
  }

  /** Once there is a halt, the second half keeps its {@code earlier} verdicts, if it has any. */
  private List<Verdict> inHalves(List<Row> rows, List<Verdict> earlier, Instant began) {
    int half = rows.size() / 2;
    List<Verdict> verdicts = new ArrayList<>(judge(rows.subList(0, half), began));
    if (halt.isEmpty()) {
      verdicts.addAll(judge(rows.subList(half, rows.size()), began));
    } else if (!earlier.isEmpty()) {
      verdicts.addAll(earlier.subList(half, rows.size()));
    }
    return verdicts;
  }

  private boolean mayGoOn(Instant began) {
    Instant deadline = Collections.max(List.of(began, lastProgress)).plus(NO_PROGRESS);
    if (halt.isEmpty() && !serverAnswers()) {
      halt = Optional.of(Halt.DOWN);
    } else if (halt.isEmpty()
        && (failuresInARow.incrementAndGet() > MAX_FAILURES_IN_A_ROW
            || clock.instant().isAfter(deadline))) {
      halt = Optional.of(Halt.NO_PROGRESS);
    }
    return halt.isEmpty();
  }

  private boolean serverAnswers() {
    // A constant would not do: Thanos answers that without asking its stores.
    try {
      Deadline.after(PROBE)
          .await(() -> prometheus.query("count(up)", clock.instant().getEpochSecond()));
      return true;
    } catch (Failure _) {
      return false;
    }
  }
}
