package jobstats.web.review;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.slurm.Runaways;
import jobstats.insight.live.LiveView;
import jobstats.web.job.Jobs;
import jobstats.web.job.Search;
import jobstats.web.state.SlowResults;

/** What running jobs do now, without holding up a page. Each answer says how old it is. */
public final class LiveBoard implements AutoCloseable {
  private static final int REUSE_FACTOR = 20;

  /** However long a reading took, the next sample or the end of a fault must soon be seen. */
  private static final Duration LONGEST_REUSE = Duration.ofSeconds(10);

  /** It reuses nothing itself, as it would keep the result of a stall for minutes. */
  private final SlowResults<Object, LiveView.Snapshot> snapshots =
      new SlowResults<>(2, Duration.ofSeconds(1), Duration.ofDays(1));

  private final Cache<Object, Recent> recent =
      Caffeine.newBuilder().maximumSize(500).expireAfterWrite(LONGEST_REUSE).build();

  private final Jobs jobs;
  private final Runaways runaways;
  private final LiveView view;

  /** A snapshot, with the nanoseconds at which its reading began and ended. */
  private record Recent(LiveView.Snapshot snapshot, long began, long ended) {}

  public LiveBoard(Jobs jobs, Runaways runaways, LiveView view) {
    this.runaways = runaways;
    this.jobs = jobs;
    this.view = view;
  }

  public long refreshSeconds() {
    return Math.max(2, view.prometheus().config().samplingPeriod().toSeconds());
  }

  /** Of the running jobs that match. Only GPUs that have rested for {@code least} are idle. */
  public LiveReading of(Search running, Duration least) {
    return read(
        Map.entry(running, least),
        () -> view.of(runaways.checked(jobs.scan(running).toList()), least));
  }

  /** Of those of a page's jobs that run. */
  public LiveReading of(List<Attempt> shown) {
    List<Attempt> running = shown.stream().filter(attempt -> attempt.job().running()).toList();
    if (running.isEmpty() || view.prometheus().config().isOff()) {
      return new LiveReading(
          Optional.of(new LiveView.Snapshot(List.of(), Optional.empty())), 0, false);
    }
    Set<Job> key =
        running.stream().map(attempt -> attempt.job().until(0)).collect(Collectors.toSet());
    return read(key, () -> view.of(running, Duration.ZERO));
  }

  private LiveReading read(Object key, Supplier<LiveView.Snapshot> work) {
    Recent last = recent.getIfPresent(key);
    long now = System.nanoTime();
    if (last != null && now - last.ended() < REUSE_FACTOR * (last.ended() - last.began())) {
      return new LiveReading(
          Optional.of(last.snapshot()), Duration.ofNanos(now - last.began()).toSeconds(), false);
    }
    return snapshots
        .dated(key, () -> remembered(key, work))
        .map(
            dated -> new LiveReading(Optional.of(dated.value()), dated.seconds(), dated.outdated()))
        .orElseGet(() -> new LiveReading(Optional.empty(), 0, true));
  }

  private LiveView.Snapshot remembered(Object key, Supplier<LiveView.Snapshot> work) {
    long began = System.nanoTime();
    LiveView.Snapshot snapshot = work.get();
    recent.put(key, new Recent(snapshot, began, System.nanoTime()));
    return snapshot;
  }

  @Override
  public void close() {
    snapshots.close();
  }
}
