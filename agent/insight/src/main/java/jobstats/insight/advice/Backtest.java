package jobstats.insight.advice;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Queue;
import jobstats.core.job.JobState;
import jobstats.insight.assessment.Share;

/** The record of advice on past runs, each with only what was known when it was submitted. */
public final class Backtest {
  /**
   * The cuts that one run would have been advised. A rise can kill no job, and is left out.
   *
   * @param bytes for each node
   * @param heldBack whether a cut of its time was not advised, for its user's record
   */
  public record Trial(PastRun run, OptionalLong seconds, OptionalDouble bytes, boolean heldBack) {
    /** This, had its user's record been {@code kills}. */
    public Trial given(Kills kills) {
      return seconds.isPresent() && kills.holdAdviceBack()
          ? new Trial(run, OptionalLong.empty(), bytes, true)
          : this;
    }

    /** Empty for a run that ended at its limit, or has not ended: nobody knows what it needed. */
    public Optional<Boolean> killedByTime() {
      return seconds.isPresent() && showsTimeNeeded(run)
          ? Optional.of(run.seconds() > seconds.getAsLong())
          : Optional.empty();
    }

    public Optional<Boolean> killedByMemory() {
      return bytes.isPresent() && showsMemoryNeeded(run)
          ? Optional.of(run.usage().resident() > bytes.getAsDouble())
          : Optional.empty();
    }
  }

  /** The trials of one resource. */
  public static final class Score {
    private long advised;
    private long killed;
    private double unused;
    private double cut;

    public long advised() {
      return advised;
    }

    public long killed() {
      return killed;
    }

    public Optional<Share> killedShare() {
      return Share.of((double) killed, (double) advised);
    }

    /** What was taken from the runs that survive, of what all runs left unused. */
    public Optional<Share> cutShare() {
      return Share.of(cut, unused);
    }

    private void add(Optional<Boolean> wasKilled, double spare, double taken) {
      unused += Math.max(0, spare);
      advised += wasKilled.isPresent() ? 1 : 0;
      killed += wasKilled.orElse(false) ? 1 : 0;
      cut += wasKilled.orElse(true) ? 0 : taken;
    }
  }

  private final Score time = new Score();
  private final Score memory = new Score();

  /** A trial for each of one workload's runs, in the order of their submission. */
  public static List<Trial> replay(List<PastRun> runs) {
    Demand demand = new Demand();
    Queue<PastRun> byEnd = new PriorityQueue<>(Comparator.comparingLong(PastRun::end));
    Queue<PastRun> byStart = new PriorityQueue<>(Comparator.comparingLong(PastRun::start));
    List<Trial> trials = new ArrayList<>();
    List<PastRun> inOrder = runs.stream().sorted(PastRun.BY_SUBMISSION).toList();
    int ended = 0;
    int beforeLastEnd = 0;
    for (PastRun run : inOrder) {
      long now = run.submitted();
      while (!byEnd.isEmpty() && byEnd.element().end() <= now) {
        PastRun last = byEnd.remove();
        demand.add(last);
        ended++;
        while (beforeLastEnd < trials.size()
            && inOrder.get(beforeLastEnd).submitted() < last.end()) {
          beforeLastEnd++;
        }
      }
      while (!byStart.isEmpty() && byStart.element().end() <= now) {
        byStart.remove();
      }
      demand.unfinished(
          Math.max(0, beforeLastEnd - ended),
          byStart.isEmpty() ? 0 : Math.max(0, now - byStart.element().start()));
      ResourceRequest asked = run.asked();
      long seconds = demand.seconds(asked, 1);
      double bytes = demand.bytes(asked, false);
      trials.add(
          new Trial(
              run,
              seconds < asked.seconds() ? OptionalLong.of(seconds) : OptionalLong.empty(),
              bytes < asked.bytes() ? OptionalDouble.of(bytes) : OptionalDouble.empty(),
              false));
      byEnd.add(run);
      byStart.add(run);
    }
    return trials;
  }

  public void add(Trial trial) {
    PastRun run = trial.run();
    ResourceRequest asked = run.asked();
    if (showsTimeNeeded(run)) {
      time.add(
          trial.killedByTime(),
          (double) (asked.seconds() - run.seconds()),
          (double) (asked.seconds() - trial.seconds().orElse(0)));
    }
    if (showsMemoryNeeded(run)) {
      // Memory is held, and so wasted, for as long as a job runs.
      double nodeSeconds = (double) asked.nodes() * (double) run.seconds();
      memory.add(
          trial.killedByMemory(),
          (asked.bytes() - run.usage().resident()) * nodeSeconds,
          (asked.bytes() - trial.bytes().orElse(0)) * nodeSeconds);
    }
  }

  public Score time() {
    return time;
  }

  public Score memory() {
    return memory;
  }

  private static boolean showsTimeNeeded(PastRun run) {
    return run.hasEnded()
        && run.state() != JobState.TIMEOUT
        && !run.outOfTime()
        && run.seconds() < run.asked().seconds();
  }

  private static boolean showsMemoryNeeded(PastRun run) {
    return run.hasEnded()
        && !run.outOfMemory()
        && run.usage().peak() > 0
        && !run.usage().doubted()
        && run.asked().bytes() > 0;
  }
}
