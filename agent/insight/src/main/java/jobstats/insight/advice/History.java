package jobstats.insight.advice;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The runs of one workload.
 *
 * @param running those under way
 * @param waiting how many more have not started, of those submitted before the last of these ended
 * @param kills its user's record, which can cost a query and is asked only before time is cut
 * @param namesake another Nextflow process of its user, which a selector for this one may match
 */
public record History(
    List<PastRun> ended,
    List<PastRun> running,
    int waiting,
    Supplier<Kills> kills,
    Optional<String> namesake) {
  public static final History NONE = new History(List.of(), 0);

  public History(List<PastRun> runs, int waiting) {
    this(
        runs.stream().filter(PastRun::hasEnded).toList(),
        runs.stream().filter(run -> !run.hasEnded()).toList(),
        waiting,
        () -> Kills.NONE,
        Optional.empty());
  }

  public List<PastRun> runs() {
    return running.isEmpty() ? ended : Stream.concat(ended.stream(), running.stream()).toList();
  }

  /**
   * How many runs have not ended, though they were submitted before the last to end did. Short runs
   * end first, so these may be the long ones. A later run says nothing of the kind.
   */
  public int overtaken() {
    long lastEnd = lastEnd(ended);
    return waiting + (int) running.stream().filter(run -> run.submitted() < lastEnd).count();
  }

  /** 0 if none has ended. */
  static long lastEnd(List<PastRun> runs) {
    return runs.stream().filter(PastRun::hasEnded).mapToLong(PastRun::end).max().orElse(0);
  }

  public History withKills(Supplier<Kills> record) {
    return new History(ended, running, waiting, record, namesake);
  }

  History withNamesake(Optional<String> process) {
    return new History(ended, running, waiting, kills, process);
  }

  /** With {@code fresh} runs in place of what is stored of them. */
  History with(List<PastRun> fresh) {
    Map<List<Long>, PastRun> all = new LinkedHashMap<>();
    Stream.concat(runs().stream(), fresh.stream())
        .forEach(run -> all.put(List.of(run.rawId(), run.start()), run));
    return new History(List.copyOf(all.values()), waiting).withKills(kills).withNamesake(namesake);
  }

  public Optional<PastRun> latest() {
    return runs().stream()
        .max(Comparator.comparingLong(PastRun::submitted).thenComparingLong(PastRun::start));
  }

  /**
   * What most of the runs had, and of equally common sizes the latest. A workflow's last task may
   * be a retry with twice as much.
   */
  ResourceRequest usualRequest() {
    Map<ResourceRequest, Long> counts =
        runs().stream().collect(Collectors.groupingBy(PastRun::asked, Collectors.counting()));
    return runs().stream()
        .max(
            Comparator.comparingLong((PastRun run) -> counts.getOrDefault(run.asked(), 0L))
                .thenComparing(PastRun.BY_SUBMISSION))
        .orElseThrow()
        .asked();
  }

  /** How many completed, and so say what the script needs. */
  public long informativeRuns() {
    return ended.stream().filter(run -> run.isFinished() || run.isMeasured()).count();
  }

  /** How many rest on Slurm's own counts. */
  public long countedRuns() {
    return ended.stream().filter(run -> run.usage().isCounted()).count();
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
