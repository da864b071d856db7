package jobstats.web.review;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.slurm.Runaways;
import jobstats.insight.live.JobNow;
import jobstats.insight.live.LiveView;
import jobstats.web.job.Jobs;
import jobstats.web.job.Search;
import jobstats.web.state.SlowResults;

/** What running jobs do now, without holding up a page. Each answer is empty until it is read. */
public final class LiveBoard implements AutoCloseable {
  private final SlowResults<Object, LiveView.Snapshot> snapshots =
      new SlowResults<>(2, Duration.ofSeconds(1));
  private final Jobs jobs;
  private final Runaways runaways;
  private final LiveView view;

  public LiveBoard(Jobs jobs, Runaways runaways, LiveView view) {
    this.runaways = runaways;
    this.jobs = jobs;
    this.view = view;
  }

  public long refreshSeconds() {
    return Math.max(2, view.prometheus().config().samplingPeriod().toSeconds());
  }

  /** Of the running jobs that match. Only GPUs that have rested for {@code least} are idle. */
  public Optional<LiveView.Snapshot> of(Search running, Duration least) {
    return snapshots.get(
        Map.entry(running, least),
        () -> view.of(runaways.checked(jobs.scan(running).toList()), least));
  }

  /** Of those of a page's jobs that run, by raw id. */
  public Optional<Map<Long, JobNow>> of(List<Attempt> shown) {
    List<Attempt> running = shown.stream().filter(attempt -> attempt.job().running()).toList();
    if (running.isEmpty() || view.prometheus().config().isOff()) {
      return Optional.of(Map.of());
    }
    List<Job> key = running.stream().map(attempt -> attempt.job().until(0)).toList();
    return snapshots
        .get(key, () -> view.of(running, Duration.ZERO))
        .map(
            snapshot ->
                snapshot.jobs().stream()
                    .collect(
                        Collectors.toMap(
                            now -> now.job().rawId(), now -> now, (first, _) -> first)));
  }

  @Override
  public void close() {
    snapshots.close();
  }
}
