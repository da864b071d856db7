package jobstats.insight.live;

import java.util.Objects;
import java.util.Optional;
import jobstats.core.job.Job;
import jobstats.core.series.Samples;
import jobstats.core.series.Window;
import jobstats.insight.diagnosis.IdleRule;

/** When one GPU had samples, and when those showed work. They may come in any order. */
final class GpuTrace {
  private final long period;
  private final double idleLoad;
  private final IntervalSet seen;
  private final IntervalSet busy;

  GpuTrace(long periodMillis, IdleRule rule) {
    this.period = periodMillis;
    this.idleLoad = rule.load();
    this.seen = new IntervalSet(Samples.longestGap(periodMillis));
    this.busy = new IntervalSet(rule.shortestPause().toMillis());
  }

  void addLoad(Samples load) {
    seen.add(load, _ -> true);
    addWork(load, idleLoad);
  }

  /** Work that its own load does not show: the samples above {@code idleUpTo}. */
  void addWork(Samples load, double idleUpTo) {
    busy.add(load, i -> load.value(i) > idleUpTo);
  }

  /** A counter of busy seconds shows the work between two samples. Loads are whole percents. */
  void addBusySeconds(Samples counter) {
    busy.add(
        counter,
        i ->
            i > 0
                && (counter.value(i) - counter.value(i - 1)) * 1000 * 100
                    >= (idleLoad + 0.5) * (double) (counter.time(i) - counter.time(i - 1)));
  }

  boolean isFreshAt(long time) {
    Window samples = seen.begunBy(time);
    return samples != null && samples.last() >= time - Samples.FRESH_PERIODS * period;
  }

  /** Of a GPU that is fresh at {@code time}. Nothing before {@code readFrom} has been read. */
  Optional<IdlePeriod> idleAt(long time, Job job, long readFrom) {
    Window samples = Objects.requireNonNull(seen.begunBy(time));
    Window work = busy.begunBy(time);
    long since = Math.max(samples.first(), work == null ? 0 : work.last() + period);
    long until = Math.min(time, samples.last());
    if (since > until) {
      return Optional.empty();
    }
    boolean unread =
        readFrom > job.start() * 1000
            && since == samples.first()
            && since <= readFrom + Samples.longestGap(period);
    // Slurm does not say when a job was suspended, so all of that may lie in this period.
    long seconds = Math.max(0, (until - since) / 1000 - job.suspended());
    return Optional.of(
        new IdlePeriod(since / 1000, seconds, unread || job.suspended() > 0, busy.reachPast(time)));
  }
}
