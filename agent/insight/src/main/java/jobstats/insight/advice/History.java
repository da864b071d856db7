package jobstats.insight.advice;

import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * The runs of one user's jobs of one name.
 *
 * @param running those under way
 * @param waiting how many more have not started
 */
public record History(List<PastRun> ended, List<PastRun> running, int waiting) {
  public static final History NONE = new History(List.of(), 0);

  /** How far back runs are looked for. */
  public static final Duration REACH = Duration.ofDays(365);

  /**
   * The names that Slurm gives jobs without a script of their own, and that say nothing of the
   * work.
   */
  private static final Set<String> COMMON =
      Set.of("", "wrap", "sbatch", "bash", "sh", "interactive", "allocation", "no-shell");

  public History(List<PastRun> runs, int waiting) {
    this(
        runs.stream().filter(PastRun::hasEnded).toList(),
        runs.stream().filter(run -> !run.hasEnded()).toList(),
        waiting);
  }

  public List<PastRun> runs() {
    return running.isEmpty() ? ended : Stream.concat(ended.stream(), running.stream()).toList();
  }

  /** Whether jobs that share {@code name} are runs of one script. */
  public static boolean identifiesScript(String name) {
    return !COMMON.contains(name);
  }

  /** With {@code fresh} runs in place of what is stored of them. */
  History with(List<PastRun> fresh) {
    Map<List<Long>, PastRun> all = new LinkedHashMap<>();
    Stream.concat(runs().stream(), fresh.stream())
        .forEach(run -> all.put(List.of(run.rawId(), run.start()), run));
    return new History(List.copyOf(all.values()), waiting);
  }

  public Optional<PastRun> latest() {
    return runs().stream()
        .max(Comparator.comparingLong(PastRun::submitted).thenComparingLong(PastRun::start));
  }

  /** How many completed, and so say what the script needs. */
  public long informativeRuns() {
    return ended.stream().filter(run -> run.isFinished() || run.isMeasured()).count();
  }

  /** The run times of those that finished, in ascending order. */
  public double[] seconds() {
    return figures(PastRun::isFinished, PastRun::seconds);
  }

  /** The same for the peaks of memory on a node. */
  public double[] peaks() {
    return figures(
        run -> run.usage().conclusive() && run.usage().peak() > 0, run -> run.usage().peak());
  }

  public double[] busyCores() {
    return figures(run -> run.usage().conclusive(), run -> run.usage().busyCores());
  }

  public double[] gpuPeaks() {
    return figures(
        run -> run.usage().conclusive() && run.usage().gpuBytes() > 0,
        run -> run.usage().gpuBytes());
  }

  /** How many are known to need more than {@code asked}. */
  public long failuresIn(ResourceRequest asked) {
    return ended().stream().filter(run -> run.failsIn(asked)).count();
  }

  /** A trial for each run. Under a name that identifies no script, each stands alone. */
  public List<Backtest.Trial> replay(String name) {
    return identifiesScript(name)
        ? Backtest.replay(runs())
        : runs().stream().flatMap(run -> Backtest.replay(List.of(run)).stream()).toList();
  }

  /** How advice would have fared on these runs, one after another. */
  public Backtest backtest() {
    Backtest record = new Backtest();
    Backtest.replay(runs()).forEach(record::add);
    return record;
  }

  private double[] figures(Predicate<PastRun> known, ToDoubleFunction<PastRun> figure) {
    return ended.stream().filter(known).mapToDouble(figure).sorted().toArray();
  }
}
