package jobstats.lab.bench;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import jobstats.core.fault.Failure;
import jobstats.lab.cluster.Proc;
import jobstats.lab.cluster.Site;
import jobstats.lab.synthetic.Host;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;

/**
 * Small jobs end while the worker reads a week on 500 nodes with 8 GPUs each. Of its 290 million
 * samples Prometheus holds the last 12 hours, whose queries are as large as those of any other.
 */
final class BesideLargeSuite implements Suite {
  private static final int SMALL_JOBS = 600;
  private static final int ALONE = 20;
  private static final Duration LOADED = Duration.ofHours(12);
  private static final Duration TARGET = Duration.ofSeconds(2);

  @Override
  public List<Figure> run(Rig rig) {
    Site site = rig.install("beside-large");
    Instant end = Instant.now().minus(Duration.ofHours(9));
    List<Host> hosts = IntStream.range(0, 500).mapToObj(node -> Host.named("big" + node)).toList();
    long start = end.minus(Duration.ofDays(7)).getEpochSecond();
    JobMix large =
        JobMix.of(
            new SyntheticJob(rig.lab().cluster(), 1, start, end.getEpochSecond(), hosts, 64, 8, 1));
    Rig.progress("loading " + LOADED.toHours() + " hours of 500 nodes");
    large.loadSince(rig.prometheus(), end.minus(LOADED));
    rig.lab().sql(String.join(";", large.inserts()));
    Iterator<SyntheticJob> small = rig.addJobs(SMALL_JOBS).jobs().iterator();

    List<Duration> alone =
        IntStream.range(0, ALONE).mapToObj(_ -> store(rig, site, small.next())).toList();
    long began = System.nanoTime();
    site.epilog(1).checked();
    List<Duration> beside = new ArrayList<>();
    long peak = 0;
    while (!isDone(rig, site, large)) {
      if (!small.hasNext()) {
        throw new Failure("the large job outlasted " + SMALL_JOBS + " small ones: " + site.log());
      }
      beside.add(store(rig, site, small.next()));
      peak =
          Math.max(
              peak,
              site.workers().stream().mapToLong(worker -> Proc.peakBytes(worker.pid())).sum());
      LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
    }
    Duration slowest = Collections.max(beside);
    return List.of(
        Figure.of(
            "a small job beside a week on 4,000 GPUs", Race.ofMedians(alone, beside), "alone"),
        Figure.of("  the slowest of " + beside.size(), slowest.toMillis() + " ms")
            .target("under " + TARGET.toSeconds() + " s", slowest.compareTo(TARGET) < 0),
        Figure.of(
            "  the large job, and the worker's peak",
            Duration.ofNanos(System.nanoTime() - began).toSeconds()
                + " s, "
                + peak / 1_000_000
                + " MB"));
  }

  /** Its summary may outgrow AdminComment, which is known only once all is read. */
  private static boolean isDone(Rig rig, Site site, JobMix large) {
    if (site.log().contains("left to the backfill")) {
      throw new Failure("the worker gave up: " + site.log());
    }
    return rig.stored(large) == 1
        || site.log().contains("job 1 on lab is not stored: its summary has");
  }

  private static Duration store(Rig rig, Site site, SyntheticJob job) {
    long began = System.nanoTime();
    site.epilog(job.id()).checked();
    Rig.await("a small job's summary", () -> rig.stored(JobMix.of(job)) == 1);
    Duration taken = Duration.ofNanos(System.nanoTime() - began);
    rig.checkSummaries(JobMix.of(job));
    return taken;
  }
}
