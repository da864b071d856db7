package jobstats.node.slurm;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;

/**
 * The last answer to a question that is asked again and again, on another thread. Every pause is
 * partly random, so that a cluster's nodes do not ask at once.
 */
final class BackgroundQuery<T> {
  private static final long FIRST_RETRY_MILLIS = 5000;
  private static final long LONGEST_RETRY_MILLIS = 300_000;
  private static final long SPREAD_MILLIS = 3000;

  private final Supplier<T> query;
  private final ScheduledExecutorService thread;
  private final Log log;
  private Optional<T> answer = Optional.empty();
  private Optional<String> failure = Optional.empty();
  private boolean asking;
  private long askedAt;
  private long retryMillis;
  private double stretch = 1;

  BackgroundQuery(Supplier<T> query, ScheduledExecutorService thread, Log log) {
    this.query = query;
    this.thread = thread;
    this.log = log;
  }

  /** A pause of up to 3 s, for what many nodes may want to ask at the same moment. */
  static long spreadMillis() {
    return ThreadLocalRandom.current().nextLong(SPREAD_MILLIS);
  }

  /** The pause after a failure, which doubles. {@code lastMillis} is 0 after the first. */
  static long nextRetryMillis(long lastMillis) {
    return Math.clamp(2 * lastMillis, FIRST_RETRY_MILLIS, LONGEST_RETRY_MILLIS);
  }

  /** Asks again if the answer is about {@code age} old, or if the last try failed a while ago. */
  synchronized void refresh(long nowMillis, Duration age) {
    long pause = failure.isPresent() ? retryMillis : answer.isPresent() ? age.toMillis() : 0;
    if (!asking && Math.abs(nowMillis - askedAt) >= pause * stretch) {
      asking = true;
      askedAt = nowMillis;
      stretch = ThreadLocalRandom.current().nextDouble(0.7, 1.3);
      Future<?> _ = thread.schedule(this::ask, spreadMillis(), TimeUnit.MILLISECONDS);
    }
  }

  /** It outlasts later failures. */
  synchronized Optional<T> answer() {
    return answer;
  }

  /** Why the last try failed. */
  synchronized Optional<String> failure() {
    return failure;
  }

  /** Has the next {@link #refresh} ask again, however young the answer or the failure is. */
  synchronized void expire() {
    askedAt = Long.MIN_VALUE / 2;
    retryMillis = 0;
  }

  synchronized void forget() {
    answer = Optional.empty();
  }

  private void ask() {
    try {
      answered(query.get());
    } catch (RuntimeException e) {
      failed(Failure.reason(e));
    }
  }

  private synchronized void answered(T value) {
    answer = Optional.of(value);
    failure = Optional.empty();
    retryMillis = 0;
    asking = false;
  }

  private synchronized void failed(String reason) {
    if (!failure.equals(Optional.of(reason))) {
      log.warn(reason);
    }
    failure = Optional.of(reason);
    retryMillis = nextRetryMillis(retryMillis);
    asking = false;
  }
}
