package jobstats.insight.guard;

import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Gatherers;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobRepository;
import jobstats.core.accounting.JobScope;
import jobstats.core.fault.Failure;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;
import jobstats.core.prometheus.Fetch;
import jobstats.core.prometheus.Metrics;
import jobstats.core.slurm.Squeue;
import jobstats.insight.live.JobTrace;
import jobstats.insight.live.TraceReader;
import jobstats.insight.timeline.Resource;
import jobstats.insight.timeline.Timeline;

/** Finds what is due on one cluster now. It changes nothing. */
record IdleJobFinder(GuardConfig config, Squeue queue, Metrics prometheus, InstantSource clock) {
  /** Samples from after the present show that this host's clock is behind. */
  private static final long AHEAD_SECONDS = 900;

  /**
   * What a pass found.
   *
   * @param fault why some jobs could not be read
   * @param blind whether jobs have run for a while, and Prometheus has samples of none
   */
  record Findings(GuardDecisions.Due due, Moment time, Optional<Failure> fault, boolean blind) {}

  Findings review(GuardDecisions decisions, Supplier<Moment> present) {
    List<CoveredJob> jobs = coveredJobs();
    return review(jobs, decisions, present.get(), config, prometheus);
  }

  /** Reads as much of the jobs' past as the decisions needs. */
  static Findings review(
      List<CoveredJob> jobs,
      GuardDecisions decisions,
      Moment now,
      GuardConfig config,
      Metrics prometheus) {
    long recent = TraceReader.recentSeconds(prometheus.config());
    Map<Job, JobTrace> parts = new LinkedHashMap<>();
    long ahead = now.second() + Math.min(AHEAD_SECONDS, 3 * recent);
    jobs.forEach(
        covered ->
            parts.put(
                covered.job().until(ahead).between(now.second() - recent, ahead), covered.trace()));
    TraceReader reader = new TraceReader(prometheus);
    reader.read(Fetch.together(prometheus), parts);

    // Most need the same; a few with an exemption or a suspension need more, in a round of theirs.
    long usual =
        config.policies().stream()
            .mapToLong(policy -> policy.warnAfter() + policy.notice())
            .max()
            .orElse(0);
    for (long limit : List.of(now.second() - usual - AHEAD_SECONDS, 0L)) {
      List<CoveredJob> open =
          jobs.stream()
              .filter(
                  covered ->
                      covered.trace().isOpenAt(now.second(), covered.enough())
                          && covered.trace().readFrom()
                              > decisions.needsFrom(covered, now) - recent)
              .toList();
      open.stream()
          .mapToLong(covered -> decisions.needsFrom(covered, now))
          .min()
          .ifPresent(
              from ->
                  reader.readBack(
                      open.stream().map(CoveredJob::trace).toList(),
                      Math.max(limit, from) - recent));
    }
    boolean blind =
        reader.fault().isEmpty()
            && jobs.stream().anyMatch(covered -> covered.job().span() > covered.warnAfter())
            && jobs.stream().noneMatch(covered -> covered.trace().hasSamples());
    return new Findings(
        decisions.review(jobs, now, config.maxCancels()), now, reader.fault(), blind);
  }

  /** One for each action, unless Prometheus fails. */
  Map<Action, Timeline> timelines(List<Action> actions) {
    Fetch fetch = Fetch.together(prometheus);
    Map<Action, Timeline> timelines = new HashMap<>();
    for (Action action : actions) {
      timelines.put(
          action,
          Timeline.planned(
              fetch,
              GuardMail.shown(action),
              prometheus.config(),
              GuardMail.COLUMNS,
              Resource.CPU,
              Resource.GPU));
    }
    Set<Job> failed = fetch.run().keySet();
    timelines.keySet().removeIf(action -> failed.contains(GuardMail.shown(action)));
    return timelines;
  }

  private List<CoveredJob> coveredJobs() {
    List<Attempt> running = new ArrayList<>();
    Map<Long, OptionalInt> requestedGpus = new HashMap<>();
    JobRepository source = queue.slurm().jobs(Optional.of(queue.cluster()), clock);
    source.forEach(
        JobQuery.running(JobScope.ALL),
        Detail.REPORTED,
        job -> {
          running.addAll(job.presentAttempt());
          requestedGpus.put(job.rawId(), job.requestedGpus());
        });
    running.removeIf(attempt -> !attempt.job().running() || config.policyOf(attempt).isEmpty());
    Map<Long, Squeue.Entry> entries = running.isEmpty() ? Map.of() : queue.all();
    requestedGpus.putAll(requestsOfResized(running, entries, source));
    List<CoveredJob> jobs = new ArrayList<>();
    for (Attempt attempt : running) {
      Squeue.Entry entry = entries.get(attempt.job().rawId());
      OptionalInt gpus = requestedGpus.getOrDefault(attempt.job().rawId(), OptionalInt.empty());
      if (entry == null || entry.running()) {
        JobRequest request =
            entry == null ? JobRequest.of(attempt, gpus, "") : JobRequest.of(attempt, gpus, entry);
        CoveredJob.of(attempt, request, config, prometheus.config()).ifPresent(jobs::add);
      }
    }
    return jobs;
  }

  /** What a resized job asked for may be only in its first row, which no longer runs. */
  private static Map<Long, OptionalInt> requestsOfResized(
      List<Attempt> running, Map<Long, Squeue.Entry> entries, JobRepository source) {
    List<JobId> resized = new ArrayList<>();
    for (Attempt attempt : running) {
      Squeue.Entry entry = entries.get(attempt.job().rawId());
      // The new row is submitted at the time of the resize.
      if (entry != null && attempt.details().submission().time() > entry.start()) {
        resized.add(JobId.of(attempt.job().rawId()));
      }
    }
    Map<Long, OptionalInt> requests = new HashMap<>();
    for (List<JobId> ids :
        resized.stream().gather(Gatherers.windowFixed(JobQuery.MAX_IDS)).toList()) {
      source.forEach(
          JobQuery.of(JobScope.ALL).withIds(ids),
          Set.of(Detail.REQUEST),
          job -> requests.put(job.rawId(), job.requestedGpus()));
    }
    return requests;
  }
}
