package jobstats.backfill.pass;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.backfill.goal.Verdict;
import jobstats.backfill.scan.Candidate;
import jobstats.backfill.scan.JobScan;
import jobstats.backfill.scan.Span;
import jobstats.core.process.Background;
import jobstats.core.process.HeapTrimmer;

/** Walks back in time. While one batch is written, the next ones are read and asked about. */
public final class Pass {
  /** The answers for the batches under way are most of the heap. */
  private static final int BATCH = 250;

  /** A smaller batch is no faster. */
  private static final int LEAST_BATCH = 100;

  private static final int BATCHES_UNDER_WAY = 3;
  private static final Duration STOP_CHECK_INTERVAL = Duration.ofMillis(200);

  private static final long MOST_GARBAGE = 10 << 20;

  private record Batch(List<Candidate> rows, Background<List<Verdict>> verdicts) {}

  private final JobScan jobs;
  private final BatchBisector bisector;
  private final VerdictRecorder recorder;
  private final Limits limits;
  private final Deque<Candidate> queue = new ArrayDeque<>();
  private final Deque<Batch> underWay = new ArrayDeque<>();
  private final HeapTrimmer heap = new HeapTrimmer(MOST_GARBAGE);

  public Pass(JobScan jobs, BatchBisector bisector, VerdictRecorder recorder, Limits limits) {
    this.jobs = jobs;
    this.bisector = bisector;
    this.recorder = recorder;
    this.limits = limits;
  }

  /** Works through {@code span}, newest first, and returns the part that it did not come to. */
  public Span walk(Span span) {
    Span unread = span;
    try {
      while (true) {
        while (wantsBatch() && !(queue.isEmpty() && unread.isEmpty())) {
          if (queue.isEmpty()) {
            Span slice = jobs.firstSlice(unread);
            queue.addAll(recorder.due(slice, jobs.candidates(slice, bisector.condition())));
            unread = unread.before(slice.oldest());
          } else {
            start();
          }
        }
        if (underWay.isEmpty() || !finish()) {
          break;
        }
      }
      List<Candidate> left = left();
      return left.isEmpty() ? unread : new Span(span.oldest(), left.getFirst().end());
    } finally {
      recorder.abandon(left());
      underWay.forEach(batch -> batch.verdicts().cancel());
      underWay.clear();
      queue.clear();
    }
  }

  private List<Candidate> left() {
    return Stream.concat(underWay.stream().flatMap(batch -> batch.rows().stream()), queue.stream())
        .toList();
  }

  private boolean wantsBatch() {
    return underWay.size() < BATCHES_UNDER_WAY
        && room() > 0
        && bisector.halt().isEmpty()
        && !limits.late().getAsBoolean()
        && !limits.stopping().getAsBoolean();
  }

  /** How many more jobs may be written, if all that are under way will be. */
  private long room() {
    return limits.writes()
        - recorder.written()
        - underWay.stream().mapToInt(batch -> batch.rows().size()).sum();
  }

  private void start() {
    List<Candidate> rows =
        Stream.generate(queue::remove)
            .limit(Math.min(queue.size(), Math.clamp(room(), LEAST_BATCH, BATCH)))
            .toList();
    underWay.add(new Batch(rows, Background.start(() -> bisector.judge(jobs.rows(rows)))));
  }

  /** Settles the oldest batch, and says whether the walk may go on. */
  private boolean finish() {
    Batch batch = underWay.element();
    while (!limits.stopping().getAsBoolean()) {
      heap.trim();
      if (batch.verdicts().endsWithin(STOP_CHECK_INTERVAL)) {
        List<Verdict> verdicts = batch.verdicts().get();
        Optional<BatchBisector.Halt> halt = bisector.halt();
        recorder.settle(batch.rows(), verdicts, limits.writes(), halt);
        if (halt.isPresent() && verdicts.stream().anyMatch(BatchBisector::isUnanswered)) {
          return false;
        }
        underWay.remove();
        return recorder.written() < limits.writes();
      }
    }
    return false;
  }
}
