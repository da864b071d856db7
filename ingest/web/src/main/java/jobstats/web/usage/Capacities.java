package jobstats.web.usage;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import jobstats.core.config.Config;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.slurm.Slurm;
import jobstats.insight.capacity.NodeSurvey;
import jobstats.insight.usage.Capacity;
import jobstats.insight.usage.UsagePeriod;
import jobstats.insight.usage.UsageTally;
import jobstats.web.job.SqlPending;

/** What clusters could have given, by what Slurm said of their nodes at most two minutes ago. */
public final class Capacities {
  private static final Duration REFRESH = Duration.ofSeconds(15);
  private static final Duration FRESH = Duration.ofMinutes(2);
  private static final int MOST_SURVEYS = 8;

  /** Periods that begin and end in the same blocks of so many seconds share a survey. */
  private static final long BLOCK = Duration.ofDays(64).toSeconds();

  private record Question(List<String> clusters, long from, long until) {}

  private final Config site;
  private final SqlPending pending;
  private final InstantSource clock;
  private final Log log;

  /** Empty while slurmdbd does not answer, so that not every request waits for it. */
  private final LoadingCache<Question, Optional<NodeSurvey>> surveys;

  public Capacities(Config site, Slurm slurm, SqlPending pending, InstantSource clock, Log log) {
    this.site = site;
    this.pending = pending;
    this.clock = clock;
    this.log = log.withoutRepeats(clock);
    surveys =
        Caffeine.newBuilder()
            .maximumSize(MOST_SURVEYS)
            .refreshAfterWrite(REFRESH)
            .expireAfterWrite(FRESH)
            .executor(work -> Thread.ofVirtual().start(work))
            .build(question -> ask(slurm, question));
  }

  /** {@code tally} has every job of these partitions, or without any of the clusters. */
  public Capacity of(List<String> clusters, List<String> partitions, UsageTally tally) {
    UsagePeriod period = tally.question().period();
    Optional<NodeSurvey> survey =
        surveys.get(
            new Question(
                clusters,
                Math.floorDiv(period.from(), BLOCK) * BLOCK,
                Math.ceilDiv(period.until(), BLOCK) * BLOCK));
    if (survey.isEmpty()) {
      return Capacity.unknown("Slurm's accounting does not answer.");
    }
    long now = clock.instant().getEpochSecond();
    try {
      return Capacity.of(
          site, survey.get(), partitions, tally, cluster -> pending.of(cluster, now), now);
    } catch (Failure e) {
      warn(e);
      return Capacity.unknown("the server's log says why.");
    }
  }

  private Optional<NodeSurvey> ask(Slurm slurm, Question question) {
    try {
      return Optional.of(
          NodeSurvey.ask(slurm, question.clusters(), question.from(), question.until(), log));
    } catch (Failure e) {
      warn(e);
      return Optional.empty();
    }
  }

  private void warn(Failure failure) {
    log.warn("the capacity is not known: " + Failure.reason(failure));
  }
}
