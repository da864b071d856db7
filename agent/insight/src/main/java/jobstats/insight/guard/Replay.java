package jobstats.insight.guard;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobRecord;
import jobstats.core.accounting.JobRepository;
import jobstats.core.accounting.JobScope;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.prometheus.Fetch;
import jobstats.core.prometheus.Metrics;
import jobstats.insight.live.JobTrace;
import jobstats.insight.live.TraceReader;

/** Runs the policies over past jobs, as passes of the timer would have, by the same decisions. */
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

  /** The guard is turned on at {@code from} and off at {@code until}, in seconds since 1970. */
  private Replay(GuardConfig config, Metrics prometheus, long from, long until) {
    this.config = config;
    this.prometheus = prometheus;
    this.from = from;
    this.until = until;
  }

  /** What the configured policies would have done between two times. */
  public static ReplayResult of(
      GuardConfig config, Metrics prometheus, JobRepository source, long from, long until) {
    Replay replay = new Replay(config, prometheus, from, until);
    replay.findIdlers(source);
    return replay.sweep(policy -> policy);
  }

  /** The same with each pair of times in place of the policies' own, from one reading. */
  public static Map<PolicyTimes, ReplayResult> trying(
      List<PolicyTimes> pairs,
      GuardConfig config,
      Metrics prometheus,
      JobRepository source,
      long from,
      long until) {
    // What is read for the earliest warning and the latest cancellation serves every pair.
    PolicyTimes widest =
        new PolicyTimes(
            pairs.stream().mapToLong(PolicyTimes::warnAfter).min().orElseThrow(),
            pairs.stream().mapToLong(PolicyTimes::cancelAfter).max().orElseThrow());
    Replay replay = new Replay(config.with(widest), prometheus, from, until);
    replay.findIdlers(source);
    Map<PolicyTimes, ReplayResult> results = new LinkedHashMap<>();
    pairs.forEach(times -> results.put(times, replay.sweep(policy -> policy.with(times))));
    return results;
  }

  private void findIdlers(JobRepository source) {
    source.forEach(
        JobQuery.of(JobScope.ALL).between(from, until),
        Detail.REPORTED,
        job -> job.attempts().forEach(attempt -> add(attempt, job)));
    read();
    idlers.sort(Comparator.comparingLong(one -> one.job().start()));
  }

  private void add(Attempt attempt, JobRecord job) {
    if (attempt.job().end() > from && attempt.job().start() < until) {
      JobRequest request = JobRequest.of(attempt, job.requestedGpus(), job.userComment());
      Optional<CoveredJob> found = CoveredJob.of(attempt, request, config, prometheus.config());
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

  private ReplayResult sweep(UnaryOperator<Policy> tried) {
    // A policy of seconds is for a trial, with passes to match.
    long step =
        Math.clamp(
            config.policies().stream().map(tried).mapToLong(Policy::warnAfter).min().orElse(0) / 4,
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
        CoveredJob idler = idlers.get(next);
        running.add(idler.under(tried.apply(idler.policy())));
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
    return new ReplayResult(actions, covered, unseen, withheld);
  }
}
