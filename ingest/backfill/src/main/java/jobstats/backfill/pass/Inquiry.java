package jobstats.backfill.pass;

/**
 * Gets a goal's verdicts on batches. A failed query takes its whole batch with it, so while the server itself answers, the batch is halved until the job at fault stands alone.
 */
public final class Inquiry {
  /** Bounds the memory of a batch of wide jobs. */
  private static final int MAX_NODES = 10_000;

  /** With one query's timeout and a probe, this ends a pass within a minute of a server's failure. */
  private static final Duration FRUITLESS = Duration.ofSeconds(15);

  private static final Duration PROBE = Duration.ofSeconds(5);

  /** Why no more may be asked. */
  public enum Halt {
    /** The server does not answer even the least query. */
    DOWN,
    /** It does, but has failed every query about jobs for a while. */
    FRUITLESS
  }

  private final Goal goal;
  private final Prometheus prometheus;
  private volatile long lastFruit = System.nanoTime();
  private volatile Optional<Halt> halt = Optional.empty();

  public Inquiry(Goal goal, Prometheus prometheus) {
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
    if (rows.isEmpty()) {
      return List.of();
    }
    if (rows.size() > 1 && rows.stream().mapToLong(row -> row.job().allocation().nodes()).sum() > MAX_NODES) {
      return inHalves(rows);
    }
    long began = System.nanoTime();
    Map<Boolean, List<Verdict>> verdicts = goal.judge(rows).stream().collect(Collectors.partitioningBy(Inquiry::isUnanswered));
    List<Verdict> unanswered = verdicts.getOrDefault(true, List.of());
    List<Verdict> answered = new ArrayList<>(verdicts.getOrDefault(false, List.of()));
    if (unanswered.isEmpty()) {
      lastFruit = System.nanoTime();
    } else if (!mayGoOn(began) || unanswered.size() == 1) {
      answered.addAll(unanswered);
    } else {
      answered.addAll(inHalves(unanswered.stream().map(Verdict::row).toList(), unanswered));
    }
    return answered;
  }

  private List<Verdict> inHalves(List<Row> rows) {
    return inHalves(rows, List.of());
  }

  /** Once there is a halt, the second half keeps its {@code earlier} verdicts, if it has any. */
  private List<Verdict> inHalves(List<Row> rows, List<Verdict> earlier) {
    int half = rows.size() / 2;
    List<Verdict> verdicts = new ArrayList<>(judge(rows.subList(0, half)));
    if (halt.isEmpty()) {
      verdicts.addAll(judge(rows.subList(half, rows.size())));
    } else if (!earlier.isEmpty()) {
      verdicts.addAll(earlier.subList(half, rows.size()));
    }
    return verdicts;
  }

  private boolean mayGoOn(long began) {
    if (halt.isEmpty() && !serverAnswers()) {
      halt = Optional.of(Halt.DOWN);
    } else if (halt.isEmpty() && System.nanoTime() - Math.min(began, lastFruit) > FRUITLESS.toNanos()) {
      halt = Optional.of(Halt.FRUITLESS);
    }
    return halt.isEmpty();
  }

  private boolean serverAnswers() {
    FutureTask<List<Series>> probe = new FutureTask<>(() -> prometheus.query("vector(1)", 0));
    Thread.startVirtualThread(probe);
    try {
      probe.get(PROBE.toMillis(), TimeUnit.MILLISECONDS);
      return true;
    } catch (ExecutionException | TimeoutException _) {
      return false;
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return false;
    } finally {
      probe.cancel(true);
    }
  }
}
