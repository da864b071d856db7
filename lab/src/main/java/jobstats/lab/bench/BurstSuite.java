package jobstats.lab.bench;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.synthetic.JobMix;

/** A thousand jobs end together. */
final class BurstSuite implements Suite {
  private static final int JOBS = 1000;
  private static final int EPILOGS_AT_ONCE = 50;

  @Override
  public List<Figure> run(Rig rig) {
    Site site = rig.install("burst");
    JobMix workload = rig.addJobs(JOBS);
    Duration before = callForEach(rig, workload, "/bin/true");

    long connectionsBefore = rig.databaseCounter("Connections");
    AtomicInteger mostWorkers = new AtomicInteger();
    long began = System.nanoTime();
    try (ScheduledExecutorService watcher = Executors.newSingleThreadScheduledExecutor()) {
      Future<?> watch =
          watcher.scheduleWithFixedDelay(
              () -> mostWorkers.accumulateAndGet(site.workers().size(), Math::max),
              0,
              100,
              TimeUnit.MILLISECONDS);
      callForEach(rig, workload, site.bin("jobstats-epilog").toString());
      Rig.await("every summary", () -> rig.stored(workload) == JOBS);
      watch.cancel(false);
    }
    Duration taken = Duration.ofNanos(System.nanoTime() - began);
    long connections = rig.databaseCounter("Connections") - connectionsBefore;

    rig.checkSummaries(workload);
    Duration after = callForEach(rig, workload, "/bin/true");
    int stored = rig.stored(workload);
    return List.of(
        Figure.of(
            "1,000 jobs, first epilog to last summary",
            Race.ofMedians(List.of(before, after), List.of(taken)),
            "1,000 /bin/true"),
        Figure.of("  stored, and right", Integer.toString(stored)).target("all", stored == JOBS),
        Figure.of("  database connections opened", Long.toString(connections))
            .target("at most 2", connections <= 2),
        Figure.of("  workers at once, sampled", mostWorkers.toString())
            .target("one", mostWorkers.get() == 1));
  }

  private static Duration callForEach(Rig rig, JobMix workload, String epilog) {
    String ids = workload.jobs().stream().map(job -> job.id() + "\n").collect(Collectors.joining());
    long began = System.nanoTime();
    Run.of(
            List.of("xargs", "-P" + EPILOGS_AT_ONCE, "-I{}", "env", "SLURM_JOB_ID={}", epilog),
            rig.epilogEnvironment(0),
            ids)
        .checked();
    return Duration.ofNanos(System.nanoTime() - began);
  }
}
