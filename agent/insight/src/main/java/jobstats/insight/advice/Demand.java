package jobstats.insight.advice;

import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Supplier;
import jobstats.core.job.JobState;
import jobstats.core.summary.OtherMemory;
import jobstats.core.text.Figures;
import jobstats.insight.diagnosis.Aspect;
import jobstats.insight.diagnosis.Headroom;
import jobstats.insight.workload.Launcher;

/**
 * What a script's runs have needed, and so how much time and memory it should ask for. A run that
 * did not finish, or was not seen in full, needed at least what it used, and is no evidence of
 * more.
 */
public final class Demand {

  /** How near its limit a run may come before that is raised. */
  private static final double NEAR = 0.95;

  /** With so much evidence, a time limit can be halved. */
  private static final double HALVING = 1.5;

  /** Slurm polls memory, and may miss a short peak. This comes on top of the usual headroom. */
  private static final double COUNTED_MARGIN = 1.25;

  private static final long HOUR = 3600;

  /**
   * When the runs that finished were submitted. Those within an hour of another are alike, and
   * count as one.
   */
  private final NavigableSet<Long> occasions = new TreeSet<>();

  private PeakUsage most = PeakUsage.NONE;
  private PeakUsage mostSummarised = PeakUsage.NONE;

  /** What the run with the highest of Slurm's own peaks had on its node. */
  private double countedIn;

  private int ended;
  private int finished;
  private int measured;

  private long longest;
  private long longestFinished;
  private long secondsLacked;
  private double bytesLacked;
  private double highestMeasured;
  private double fewestCoresNeeded = Double.MAX_VALUE;
  private int fewestGpusNeeded = Integer.MAX_VALUE;
  private int mostCpusPerNode;
  private int unfinished;
  private long longestUnfinished;
  private long signalLead;
  private boolean session;
  private boolean dask;
  private int mostCpus;
  private boolean seenToItsEnd;
  private Supplier<Kills> kills = () -> Kills.NONE;

  /** Of all that is known now. */
  static Demand of(History history) {
    Demand demand = new Demand();
    demand.kills = history.kills();
    history.ended().forEach(demand::add);
    List<PastRun> running = history.running();
    demand.unfinished(
        history.overtaken(), running.stream().mapToLong(PastRun::seconds).max().orElse(0));
    for (PastRun run : running) {
      demand.observe(run);
    }
    return demand;
  }

  /** Takes in a run that has ended. */
  void add(PastRun run) {
    ended++;
    PeakUsage usage = run.usage();

    observe(run);
    seenToItsEnd |= run.state() == JobState.COMPLETED && usage.conclusive();
    longest = Math.max(longest, run.worked());
    secondsLacked = Math.max(secondsLacked, run.secondsLacked());
    bytesLacked = Math.max(bytesLacked, run.bytesLacked());
    if (run.isFinished()) {
      finished++;
      longestFinished = Math.max(longestFinished, run.seconds());
      Long near = occasions.higher(run.submitted() - HOUR);
      if (near == null || near >= run.submitted() + HOUR) {
        occasions.add(run.submitted());
      }
      fewestCoresNeeded =
          Math.min(fewestCoresNeeded, usage.conclusive() ? usage.busyCores() : run.asked().cpus());
      fewestGpusNeeded =
          Math.min(
              fewestGpusNeeded,
              usage.conclusive() ? usage.gpusPerNode() * usage.nodes() : run.asked().gpus());
    }
    if (run.isMeasured()) {
      measured++;
      highestMeasured = Math.max(highestMeasured, usage.peak());
      mostCpusPerNode = Math.max(mostCpusPerNode, run.asked().cpusPerNode());
    }
  }

  /** Takes in what holds whether or not a run has ended. */
  private void observe(PastRun run) {
    if (!run.usage().isCounted()) {
      mostSummarised = mostSummarised.most(run.usage());
    } else if (run.usage().counted() > most.counted()) {
      countedIn = run.asked().bytes();
    }
    most = most.most(run.usage());
    mostCpus = Math.max(mostCpus, run.asked().cpus());
    signalLead = Math.max(signalLead, run.launcher().signalLead());
    session |= run.launcher() == Launcher.SESSION;
    dask |= run.launcher() == Launcher.DASK;
  }

  /** Sets how many runs are {@link History#overtaken}, and the longest that any has run so far. */
  void unfinished(int count, long seconds) {
    unfinished = count;
    longestUnfinished = seconds;
  }

  /**
   * The most that any run used of each thing. Until one has completed, the work that needs all the
   * cores and all of a GPU's memory may be still to come.
   */
  PeakUsage most() {
    return seenToItsEnd ? most : most.withoutSpare(mostCpus);
  }

  /** Whether some run was seen well enough to tell which cores, nodes and GPUs it used. */
  boolean knowsLayout() {
    return most.conclusive() && !most.doubted();
  }

  /** The seconds that are enough for every run, were each {@code slowdown} times as slow. */
  long secondsNeeded(double slowdown) {
    // A run that has outlasted all that finished may go on for as long again.
    double open = (double) Math.max(secondsLacked, longestUnfinished);
    double need =
        Math.max(
            headroom(finished) * (double) longest,
            (open >= (double) longestFinished ? 2 : Headroom.FACTOR) * open);
    return Headroom.roundSeconds(slowdown * need + (double) signalLead);
  }

  /** The time limit for a job of {@code asked}: its own, unless the runs call for another. */
  long seconds(ResourceRequest asked, double slowdown) {
    long seconds = secondsByRuns(asked, slowdown);
    return seconds < asked.seconds() && kills.get().holdAdviceBack() ? asked.seconds() : seconds;
  }

  /** A sentence on why {@code asked} keeps what the runs' figures alone would have cut. */
  Optional<String> caution(Aspect aspect, ResourceRequest asked) {
    if (most.doubted()) {
      return Optional.of(
          "A run's figures are in doubt, as its GPUs worked while it showed almost no CPU time or"
              + " memory. Nothing is cut.");
    }
    if (aspect == Aspect.TIME && secondsByRuns(asked, 1) < asked.seconds()) {
      return Optional.of(kills).map(Supplier::get).filter(Kills::holdAdviceBack).map(Kills::words);
    }
    if (aspect != Aspect.MEMORY
        || most.peak() >= NEAR * asked.bytes()
        || asked.bytes() <= bytesLacked) {
      return Optional.empty();
    }
    if (most.crampedIn() > 0) {
      return Optional.of(
          "With %s per node, a run was short of memory: it swapped, waited for memory or lost a process."
              .formatted(Figures.size(most.crampedIn())));
    }
    return most.resident() > Headroom.FACTOR * most.peak()
        ? Optional.of(
            (dask
                    ? "Dask spills to disk above 60%% of a worker's memory, so its peak calls for"
                        + " at least %s."
                    : "It needs %s per node in memory at once, which is more than its peak shows.")
                .formatted(Figures.size(most.resident())))
        : Optional.empty();
  }

  private long secondsByRuns(ResourceRequest asked, double slowdown) {
    long limit = asked.seconds();
    long need = secondsNeeded(slowdown);
    if (limit == 0 || limit <= secondsLacked || (double) longestFinished >= NEAR * (double) limit) {
      // A session lasts as long as it is left open, so more time is never what it lacks.
      return limit == 0 || session ? limit : Math.max(limit, need);
    }
    if (finished == 0
        || most.doubted()
        || asked.cpus() * Headroom.FACTOR < fewestCoresNeeded
        || asked.gpus() < fewestGpusNeeded) {
      return limit;
    }
    // Short runs end first, so the more have not finished, the less the others say.
    double evidence = (double) occasions.size() * finished / (ended + unfinished);
    return Math.min(
        limit,
        Math.max(need, Headroom.roundSeconds((double) limit * HALVING / (HALVING + evidence))));
  }

  /**
   * The highest peak of a node, on the nodes of {@code asked}. {@code byCore} is for memory that is
   * asked per core.
   */
  double peak(ResourceRequest asked, boolean byCore) {
    return peak(most, asked, byCore);
  }

  private static double peak(PeakUsage usage, ResourceRequest asked, boolean byCore) {
    return Math.max(
        Math.max(usage.peak(), byCore ? usage.evenPeak() : 0), usage.total() / asked.nodes());
  }

  /**
   * The memory for each node of a job of {@code asked}: its own, unless the runs call for another.
   */
  double bytes(ResourceRequest asked, boolean byCore) {
    double held = asked.bytes();
    double peak = peak(asked, byCore);
    double evidence = (double) measured * measured / Math.max(1, ended + unfinished);
    double need =
        Headroom.roundBytes(
            Math.max(
                peak * headroom(evidence),
                bytesLacked >= highestMeasured ? 2 * bytesLacked : Headroom.FACTOR * bytesLacked));
    // Page cache fills whatever a job has, so Slurm's own peak is no reason for more than that.
    double pressing = held >= countedIn ? peak(mostSummarised, asked, byCore) : peak;
    if (held == 0 || held <= bytesLacked || (pressing >= NEAR * held && !most.doubted())) {
      return held == 0 ? 0 : Math.max(held, need);
    }
    // What lies beyond the peak bars a cut, but killed nothing, and so calls for no rise.
    double resident =
        Math.max(
            most.resident() * Math.max(1, peak / Math.max(1, most.peak())),
            COUNTED_MARGIN * most.counted());
    double mapped = asked.gpus() > 0 ? peak + OtherMemory.GPU_LIBRARIES : 0;
    double least = Math.max(Math.max(resident * headroom(evidence), mapped), 2 * most.crampedIn());
    double advised =
        Math.max(need, Headroom.roundBytes(Math.max(least, held / Math.pow(2, evidence))));
    // More cores on a node than any run had may well need more memory.
    return measured > 0
            && !most.doubted()
            && asked.cpusPerNode() <= mostCpusPerNode
            && advised <= 0.9 * held
        ? advised
        : held;
  }

  /** Half as much again as one run needed, and a fifth more than many did. */
  private static double headroom(double runs) {
    return Headroom.FACTOR + 0.3 / Math.max(1, runs);
  }
}
