package jobstats.insight.live;

import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.fault.Failure;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.prometheus.Fetch;
import jobstats.core.prometheus.Metrics;
import jobstats.insight.assessment.Share;
import jobstats.insight.diagnosis.IdleRule;
import jobstats.insight.timeline.Resource;
import jobstats.insight.timeline.Timeline;

/** Looks at running jobs of one cluster, in a few queries however many they are. Thread-safe. */
public record LiveView(Metrics prometheus, Function<Attempt, IdleRule> rules) {
  /** A shorter idle time, in sampling periods, is a pause in the work. */
  private static final int LEAST_PERIODS = 4;

  /** Each look further back takes at most so many samples, and so many seconds. */
  private static final long ROUND_SAMPLES = 250_000;

  private static final List<Long> ROUND_SECONDS = List.of(3600L, 86_400L, 366 * 86_400L);

  /** {@code fault} says why figures are missing. */
  public record Snapshot(List<JobNow> jobs, Optional<Failure> fault) {}

  /** Only GPUs that have been idle for {@code least} count as idle. */
  public Snapshot of(List<Attempt> running, Duration least) {
    Snapshot real =
        read(
            running.stream().filter(attempt -> !attempt.isRunaway()).toList(),
            least,
            Resource.CPU,
            Resource.MEMORY,
            Resource.GPU);
    Stream<JobNow> runaways =
        running.stream()
            .filter(Attempt::isRunaway)
            .map(
                attempt ->
                    new JobNow(
                        attempt,
                        Optional.empty(),
                        Optional.empty(),
                        Optional.empty(),
                        Optional.empty()));
    return new Snapshot(Stream.concat(real.jobs().stream(), runaways).toList(), real.fault());
  }

  private Snapshot read(List<Attempt> running, Duration least, Resource... shown) {
    PrometheusConfig config = prometheus.config();
    long now = running.stream().mapToLong(attempt -> attempt.job().end()).max().orElse(0);
    Fetch fetch = Fetch.together(prometheus);
    Map<Job, Timeline> timelines = new HashMap<>();
    Map<Job, JobTrace> traces = new LinkedHashMap<>();
    List<Job> parts = new ArrayList<>();
    for (Attempt attempt : running) {
      Job part = attempt.job().between(now - TraceReader.recentSeconds(config), now);
      parts.add(part);
      timelines.put(part, Timeline.planned(fetch, part, config, 1, shown));
      if (JobTrace.isPossible(attempt)) {
        traces.put(part, new JobTrace(attempt, rules.apply(attempt), config));
      }
    }
    TraceReader reader = new TraceReader(prometheus);
    timelines.keySet().removeAll(reader.read(fetch, traces));
    lookBack(reader, List.copyOf(traces.values()), now, least.toSeconds());

    long seconds = Math.max(least.toSeconds(), LEAST_PERIODS * config.samplingPeriod().toSeconds());
    List<JobNow> jobs = new ArrayList<>();
    for (int i = 0; i < running.size(); i++) {
      Job part = parts.get(i);
      Optional<Timeline> timeline = Optional.ofNullable(timelines.get(part));
      Optional<Idleness> idleness =
          Optional.ofNullable(traces.get(part))
              .flatMap(trace -> trace.at(now))
              .map(all -> all.lasting(seconds));
      jobs.add(
          new JobNow(
              running.get(i),
              share(timeline, Resource.CPU),
              share(timeline, Resource.MEMORY),
              share(timeline, Resource.GPU),
              part.allocation().usesGpu() ? idleness : Optional.of(new Idleness(0, List.of()))));
    }
    return new Snapshot(jobs, reader.fault());
  }

  /** A sentence on the job's idle GPUs, if it runs and is known to have any. */
  public Optional<String> idleSince(Attempt attempt, ZoneId zone) {
    return idleWords(gpusOf(attempt), zone);
  }

  /** The same for a caller that keeps answers: a {@link Failure} if Prometheus left it in doubt. */
  public Optional<String> idleSinceOrFail(Attempt attempt, ZoneId zone) {
    Snapshot snapshot = gpusOf(attempt);
    if (snapshot.fault().isPresent()) {
      throw snapshot.fault().get();
    }
    return idleWords(snapshot, zone);
  }

  private Snapshot gpusOf(Attempt attempt) {
    if (!attempt.job().running()
        || attempt.isRunaway()
        || !JobTrace.isPossible(attempt)
        || prometheus.config().isOff()) {
      return new Snapshot(List.of(), Optional.empty());
    }
    return read(List.of(attempt), Duration.ZERO, Resource.GPU);
  }

  private static Optional<String> idleWords(Snapshot snapshot, ZoneId zone) {
    return snapshot.jobs().stream()
        .findFirst()
        .flatMap(JobNow::idleness)
        .flatMap(idleness -> idleness.words(zone));
  }

  private void lookBack(TraceReader reader, List<JobTrace> traces, long now, long least) {
    long period = prometheus.config().samplingPeriod().toMillis();
    long recent = TraceReader.recentSeconds(prometheus.config());
    long from = now - recent;
    List<JobTrace> open = traces;
    for (long most : ROUND_SECONDS) {
      open = open.stream().filter(trace -> trace.isOpenAt(now, 1)).toList();
      long gpus = open.stream().mapToLong(trace -> trace.job().allocation().gpus()).sum();
      if (gpus == 0 || reader.fault().isPresent()) {
        return;
      }
      from -= Math.min(most, ROUND_SAMPLES * period / 1000 / gpus);
      // Whatever it costs, a job that has been idle for as long as was asked is found.
      from = most == ROUND_SECONDS.getLast() ? Math.min(from, now - least - recent) : from;
      reader.readBack(open, from);
    }
  }

  private static Optional<Share> share(Optional<Timeline> timeline, Resource resource) {
    return timeline
        .filter(one -> one.isWhole(resource))
        .flatMap(one -> one.shares(resource).getFirst());
  }
}
