package jobstats.core.job;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.TreeMap;

/** Adds up the steps of one row of the job table, and keeps the most telling of them. */
public final class StepTally {
  public static final int MOST_KEPT = 20;

  /** Two polls at Slurm's default JobAcctGatherFrequency. */
  private static final long BRIEF_SECONDS = 60;

  /** Steps of one second are in the order of their numbers. */
  public static final Comparator<JobStep> BY_START =
      Comparator.comparing(JobStep::isNumbered)
          .thenComparingLong(step -> step.isNumbered() ? step.start() : 0)
          .thenComparingInt(step -> step.id().length())
          .thenComparing(JobStep::id);

  private record Kept(JobStep step, boolean failed) {}

  private static final Comparator<Kept> LEAST_TELLING_FIRST =
      Comparator.comparing((Kept kept) -> !kept.step().isNumbered())
          .thenComparing(Kept::failed)
          .thenComparingLong(kept -> kept.failed() ? 0 : kept.step().seconds())
          .thenComparing(Kept::step, BY_START.reversed());

  private final JobState state;
  private final long end;
  private final boolean keeps;
  private final PriorityQueue<Kept> kept = new PriorityQueue<>(LEAST_TELLING_FIRST);

  /** By how many bytes the steps' memory changed at each second. */
  private final Map<Long, Double> changes = new TreeMap<>();

  /** Those that a signal ended as the job failed. The script's exit tells cause from effect. */
  private final List<JobStep> signalledLast = new ArrayList<>();

  private Optional<Ending> script = Optional.empty();
  private SlurmCounts sum = SlurmCounts.NONE;
  private Steps.Rest rest = Steps.Rest.NONE;
  private long numbered;
  private long failures;
  private boolean killed;
  private boolean outOfMemory;
  private long longestSeconds;
  private long numberedSeconds;
  private long briefSeconds;
  private double numberedPeak;
  private double unnumberedPeaks;

  /**
   * For a job in that state, whose end is 0 while it runs.
   *
   * @param keeps whether the steps are wanted, besides their sum
   */
  public StepTally(JobState state, long end, boolean keeps) {
    this.state = state;
    this.end = end;
    this.keeps = keeps;
  }

  public void add(JobStep step) {
    sum = sum.then(step.counts());
    noteGaps(step);
    // The batch and extern steps last all along, but have their peaks between the others.
    if (step.isNumbered() && step.end() > step.start()) {
      changes.merge(step.start(), step.counts().peakBytes(), Double::sum);
      changes.merge(step.end(), -step.counts().peakBytes(), Double::sum);
    }
    if (!keeps) {
      return;
    }
    if (step.id().equals("batch")) {
      script = Optional.of(step.ending());
    }
    boolean failed = step.failedIn(state, end);
    if (!failed && state == JobState.FAILED && step.wasSignalledAt(end)) {
      signalledLast.add(step);
    } else {
      keep(step, failed);
    }
  }

  private void noteGaps(JobStep step) {
    SlurmCounts own = step.counts();
    longestSeconds = Math.max(longestSeconds, step.seconds());
    outOfMemory |= step.state() == JobState.OUT_OF_MEMORY;
    boolean brief = step.seconds() < BRIEF_SECONDS;
    if (step.isNumbered()) {
      numberedSeconds += step.seconds();
      numberedPeak = Math.max(numberedPeak, own.peakBytes());
      // A step whose end was lost has its job's state, and no counts.
      killed |= !brief && own.cpuSeconds() + own.peakBytes() == 0;
    } else {
      unnumberedPeaks += own.peakBytes();
    }
    // Slurm ends the extern step itself.
    if (!step.id().equals("extern")) {
      killed |= step.state().isEnd() && !step.state().isOwnExit();
      briefSeconds += brief ? Math.max(1, step.seconds()) : 0;
    }
  }

  private void keep(JobStep step, boolean failed) {
    numbered += step.isNumbered() ? 1 : 0;
    failures += failed ? 1 : 0;
    kept.add(new Kept(step, failed));
    if (kept.size() > MOST_KEPT) {
      rest = rest.plus(Steps.Rest.of(kept.remove().step()));
    }
  }

  /** Those of a job that held {@code allocation}. */
  public SlurmCounts counts(Allocation allocation) {
    // A job without a script is srun's own, and fails with its step.
    signalledLast.forEach(step -> keep(step, script.map(step::explains).orElse(true)));
    signalledLast.clear();
    double together = together();
    // Peaks that exceed the allocation together cannot have come together.
    boolean fits = together <= allocation.memory().orElse(Double.MAX_VALUE);
    double peak = Math.max(sum.peakBytes(), fits ? together : 0);
    return new SlurmCounts(
        sum.cpuSeconds(),
        peak,
        sum.gpuLoad(),
        sum.gpuBytes(),
        sum.readBytes(),
        sum.writtenBytes(),
        kept.isEmpty() ? Steps.NONE : new Steps(kept(true), kept(false), numbered, failures, rest),
        new CountGaps(
            killed,
            outOfMemory,
            allocation.nodes() > 1 && 2 * numberedSeconds < longestSeconds,
            briefSeconds > 0 && 10 * briefSeconds >= longestSeconds,
            Math.max(0, unnumberedPeaks + Math.max(numberedPeak, together) - peak)));
  }

  private List<JobStep> kept(boolean failed) {
    return kept.stream()
        .filter(one -> one.failed() == failed)
        .map(Kept::step)
        .sorted(BY_START)
        .toList();
  }

  /** The most that steps which ran side by side held. */
  private double together() {
    double held = 0;
    double most = 0;
    for (double change : changes.values()) {
      held += change;
      most = Math.max(most, held);
    }
    return most;
  }
}
