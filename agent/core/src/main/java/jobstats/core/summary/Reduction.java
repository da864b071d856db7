package jobstats.core.summary;

import jobstats.core.job.Job;
import jobstats.core.series.Quantity;
import jobstats.core.series.Samples;
import jobstats.core.series.Track;

/** One quantity in one place, reduced as its samples come in order of time. */
final class Reduction {
  /** A counter that rises by less than this in a second stands still. */
  private static final double STILL = 0.01;

  /** One level of a node's activity. A program that hangs still polls, with up to so many cores. */
  private static final double LEVEL_CORES = 0.05;

  private static final int TOP_LEVEL = 2 * IdleEnd.MAX_TAIL_LOAD + 1;

  private final long[] lastAtLevel = new long[TOP_LEVEL + 1];
  private final Job job;
  private final Quantity.Reducer reducer;
  private final boolean inherited;
  private final long period;
  private double total;
  private double last;
  private long count;
  private long zeros;
  private long firstTime;
  private long lastTime;
  private long lastCounted;

  private long holeMillis;
  private long stillMillis;
  private boolean endsStill;
  private long busySince = -1;
  private long lastSpellEnd;

  Reduction(Track first, long periodMillis) {
    job = first.job();
    reducer = first.quantity().reducer();
    inherited = first.inherited();
    period = periodMillis;
    lastTime = job.start() * 1000;
  }

  void add(Samples samples) {
    for (int i = 0; i < samples.size(); i++) {
      double value = samples.value(i);
      long gap = samples.time(i) - lastTime;
      lastTime = samples.time(i);
      boolean hole = gap > Samples.longestGap(period);
      holeMillis += hole ? gap - period : 0;
      double level = value;
      if (reducer == Quantity.Reducer.INCREASE) {
        level =
            (value >= last ? value - last : value)
                / (LEVEL_CORES * (double) Math.min(gap, period) / 1000);
      }
      lastAtLevel[(int) Math.clamp(Math.ceil(level), 0, TOP_LEVEL)] = lastTime;
      if (reducer == Quantity.Reducer.MEAN) {
        followSpell(value, hole);
      }
      switch (reducer) {
        case PEAK -> total = Math.max(total, value);
        case MEAN -> total += value;
        case INCREASE -> count(value, hole ? 0 : gap);
      }
      firstTime = count++ == 0 ? lastTime : firstTime;
      zeros += value == 0 ? 1 : 0;
    }
  }

  /** The peak, the mean while the job ran, or the sum of the increases. */
  double value() {
    return reducer == Quantity.Reducer.MEAN ? meanWith(0) : total + last;
  }

  /** The mean while the job ran, had its samples' sum been higher by {@code more}. */
  double meanWith(double more) {
    // Which samples fell in a suspension is not known, but those are idle ones.
    double seenSuspended = (double) Math.max(0, job.suspended() * 1000 - suspendedUnseen());
    return (total + more)
        / Math.max(1, (double) count - Math.min((double) zeros, seenSuspended / millisPerSample()));
  }

  /** The seconds of the run that a counter has counted: from its origin to its last sample. */
  double countedSeconds() {
    long tail = job.end() * 1000 - lastTime;
    long suspendedTail =
        tailHole() > 0
            ? Math.min(tail, suspendedUnseen())
            : job.suspended() > 0 && endsStill ? tail : 0;
    long lead = inherited ? firstTime - job.start() * 1000 : 0;
    return Math.max(0, job.runSeconds() * 1000 - lead - tail + suspendedTail) / 1000.0;
  }

  /** The share of the run time that has samples, from 0 to 1. */
  double seen() {
    long unseen = holeMillis + tailHole() - suspendedUnseen();
    return Math.max(0, 1 - unseen / (1000.0 * (double) Math.max(1, job.runSeconds())));
  }

  /**
   * The time of the last sample above {@code level}, or 0. A level is 1% of a GPU, or 0.05 cores.
   */
  long lastAbove(int level) {
    long time = 0;
    for (int higher = level + 1; higher <= TOP_LEVEL; higher++) {
      time = Math.max(time, lastAtLevel[higher]);
    }
    return time;
  }

  /** When a GPU had last been busy in every sample of {@link GpuStops#leastMillis}; 0 if never. */
  long lastSpellEnd() {
    return lastSpellEnd;
  }

  private void followSpell(double load, boolean hole) {
    if (load < GpuStops.BUSY) {
      busySince = -1;
    } else if (busySince < 0 || hole) {
      busySince = lastTime;
    } else if (lastTime - busySince >= GpuStops.leastMillis(period)) {
      lastSpellEnd = lastTime;
    }
  }

  long count() {
    return count;
  }

  long lastTime() {
    return lastTime;
  }

  /** The total is kept apart from the last value, so that a plain counter's sum is exact. */
  private void count(double value, long gap) {
    if (count == 0) {
      total = inherited ? -value : 0;
    } else if (value >= last) {
      endsStill = value - last < STILL * (double) gap / 1000;
      stillMillis += endsStill ? gap : 0;
    } else if (startedAgain(value)) {
      total += last;
    } else {
      return;
    }
    last = value;
    lastCounted = lastTime;
  }

  /** Otherwise the fall is between two replicas' samples, which can be out of order by a hair. */
  private boolean startedAgain(double value) {
    long millis = lastTime - lastCounted;
    return value <= last / 2
        || (millis >= period / 2 && value <= job.allocation().cpus() * millis / 1000.0);
  }

  private long tailHole() {
    long tail = job.end() * 1000 - lastTime;
    return tail > Samples.FRESH_PERIODS * period ? tail - period : 0;
  }

  /**
   * How much of the holes is the suspension, in which some exporters report nothing: all, if they
   * are about as long, and else what the idle samples do not explain.
   */
  private long suspendedUnseen() {
    long holes = holeMillis + tailHole();
    long suspended = job.suspended() * 1000;
    if (suspended > 0 && Math.abs(holes - suspended) <= 2 * period + suspended / 20) {
      return holes;
    }
    long idle =
        reducer == Quantity.Reducer.MEAN
            ? Math.round((double) zeros * millisPerSample())
            : stillMillis;
    return Math.clamp(suspended - idle, 0, holes);
  }

  private double millisPerSample() {
    return (double) Math.max(1, job.span() * 1000 - holeMillis - tailHole()) / (double) count;
  }
}
