package jobstats.insight.guard;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.prometheus.Fetch;
import jobstats.core.prometheus.Metrics;
import jobstats.core.slurm.Field;
import jobstats.core.slurm.JobSource;
import jobstats.core.slurm.Listing;
import jobstats.insight.live.JobTrace;
import jobstats.insight.live.TraceReader;

/** Runs the policies over past jobs, as passes of the timer would have, with the same decisions. */
public final class Replay {
  private static final long PASS_SECONDS = 120;
  private static final int BATCH = 2000;

  private final GuardConfig config;
  private final Metrics prometheus;
  private final long from;
  private final long until;
  private final List<CoveredJob> batch = new ArrayList<>();
  private final List<CoveredJob> idlers = new ArrayList<>();
  private long covered;
  private long unseen;

  /**
   * What the guard would have done.
   *
   * @param covered the attempts that a policy was for
   * @param unseen those of them that Prometheus has no samples of
   * @param withheld the passes that had more than {@code max_cancels} due
   */
  public record Result(List<Action> actions, long covered, long unseen, long withheld) {}

  /** The guard is turned on at {@code from} and off at {@code until}, in seconds since 1970. */
  public Replay(GuardConfig config, Metrics prometheus, long from, long until) {
    this.config = config;
    this.prometheus = prometheus;
    this.from = from;
    this.until = until;
  }

  public Result over(JobSource source) {
    List<String> selection = new ArrayList<>(JobSource.between(from, until));
    selection.add("--allusers");
    try (Listing listing =
        source.selected(selection, Field.plus(IdleJobFinder.FIELDS, Field.USER_COMMENT))) {
      listing.forEach(job -> job.attempts().forEach(attempt -> add(attempt, job.userComment())));
    }
    read();
    return sweep();
  }

  private void add(Attempt attempt, String comment) {
    if (attempt.job().end() > from && attempt.job().start() < until) {
      Optional<CoveredJob> found = CoveredJob.of(attempt, comment, config, prometheus.config());
      covered += found.isPresent() ? 1 : 0;
      found.filter(one -> one.job().span() >= one.warnAfter()).ifPresent(batch::add);
    }
    if (batch.size() == BATCH) {
      read();
    }
  }

  /** To each job's end, as what it did after a cancellation shows whether that was wrong. */
  private void read() {
    long recent = TraceReader.recentSeconds(prometheus.config());
    Map<Job, JobTrace> parts = new LinkedHashMap<>();
    batch.forEach(
        one ->
            parts.put(
                one.job()
                    .between(
                        from - one.horizon() - one.job().suspended() - recent, one.job().end()),
                one.trace()));
    TraceReader reader = new TraceReader(prometheus);
    reader.read(new Fetch(prometheus), parts);
    if (reader.fault().isPresent()) {
      throw reader.fault().get();
    }
    unseen += batch.stream().filter(one -> !one.trace().hasSamples()).count();
    batch.stream().filter(Replay::mayBeWarned).forEach(idlers::add);
    batch.clear();
  }

  /** A spell has lasted half of its time at one of the moments that are half of it apart. */
  private static boolean mayBeWarned(CoveredJob covered) {
    long half = Math.max(1, covered.warnAfter() / 2);
    for (long time = covered.job().end(); time > covered.job().start(); time -= half) {
      if (covered
          .trace()
          .at(time)
          .flatMap(gpus -> gpus.of(covered.enough()))
          .filter(period -> period.seconds() >= half)
          .isPresent()) {
        return true;
      }
    }
    return false;
  }

  private Result sweep() {
    idlers.sort(Comparator.comparingLong(one -> one.job().start()));
    // A policy of seconds is for a trial, with passes to match.
    long step =
        Math.clamp(
            config.policies().stream().mapToLong(Policy::warnAfter).min().orElse(0) / 4,
            1,
            PASS_SECONDS);
    GuardDecisions decisions = new GuardDecisions(Map.of());
    List<CoveredJob> running = new ArrayList<>();
    List<Action> actions = new ArrayList<>();
    long withheld = 0;
    int next = 0;
    for (long time = from;
        time <= until && (next < idlers.size() || !running.isEmpty());
        time += step) {
      if (running.isEmpty()) {
        time += Math.max(0, idlers.get(next).job().start() - time) / step * step;
      }
      for (; next < idlers.size() && idlers.get(next).job().start() <= time; next++) {
        running.add(idlers.get(next));
      }
      Moment now = new Moment(time * 1000, time * 1000);
      // A job that still runs has its end at the present.
      running.removeIf(one -> one.job().end() < now.second() + (one.job().running() ? 0 : 1));
      GuardDecisions.Due due = decisions.review(running, now, config.maxCancels());
      due.cancellations().forEach(action -> running.remove(action.covered()));
      due.warnings().forEach(action -> decisions.warned(action, now));
      actions.addAll(due.cancellations());
      actions.addAll(due.warnings());
      withheld += due.withheld().isEmpty() ? 0 : 1;
    }
    return new Result(actions, covered, unseen, withheld);
  }
}
