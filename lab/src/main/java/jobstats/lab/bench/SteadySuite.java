package jobstats.lab.bench;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import jobstats.lab.cluster.Proc;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.synthetic.GpuForm;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;

/** What a million jobs a day cost the controller, the database and Prometheus, for sizing. */
final class SteadySuite implements Suite {
  private static final int PER_SECOND = 12;
  private static final int SECONDS = 40;
  private static final Duration TIME_TO_LOAD = Duration.ofSeconds(10);

  @Override
  public List<Figure> run(Rig rig) {
    List<Figure> figures = new ArrayList<>(measure(rig, 100_000, false));
    figures.addAll(measure(rig, 200_000, true));
    return figures;
  }

  private static List<Figure> measure(Rig rig, long firstId, boolean energy) {
    String what = PER_SECOND + " jobs end each second" + (energy ? ", with energy" : "");
    Rig.progress(what);
    try (MetricsServer prometheus = MetricsServer.start();
        Site site = rig.install("steady-" + firstId).set("prometheus.url", prometheus.url())) {
      if (energy) {
        site.set("energy.pue", 1.2);
      }
      Instant firstEnd = Instant.now().plus(TIME_TO_LOAD);
      JobMix workload =
          JobMix.streaming(
              rig.lab().cluster(), firstId, PER_SECOND * SECONDS, firstEnd, PER_SECOND);
      workload.loadWithPower(prometheus, GpuForm.LABEL);
      rig.lab().sql(String.join(";\n", workload.inserts()));
      sleepUntil(firstEnd);

      Duration serverTime = prometheus.cpuTime();
      long statements = rig.databaseCounter("Questions");
      endInTurn(site, workload);
      statements = rig.databaseCounter("Questions") - statements;
      Rig.await("every summary", () -> rig.stored(workload) == workload.jobs().size());
      serverTime = prometheus.cpuTime().minus(serverTime);
      ProcessHandle worker = site.workers().getFirst();
      Duration workerTime = worker.info().totalCpuDuration().orElseThrow();
      double megabytes = Proc.peakBytes(worker.pid()) / 1e6;
      if (energy) {
        rig.checkSummariesBesideEnergy(workload);
      } else {
        rig.checkSummaries(workload);
      }
      return List.of(
          Figure.of(what, workload.jobs().size() + " right summaries"),
          figure("the worker's CPU", "%.1f%% of a core", percent(workerTime)),
          figure("its peak RSS", "%.0f MB", megabytes),
          figure("Prometheus's CPU", "%.1f%% of a core", percent(serverTime)),
          figure("its queries", "%.1f a second", (double) prometheus.queries() / SECONDS),
          figure("SQL statements", "%.1f a second", (double) statements / SECONDS),
          figure("a comment's mean size", "%.0f bytes", rig.meanCommentLength(workload)));
    }
  }

  /** Calls the epilogs at even intervals, as the batches would be larger after each second's. */
  private static void endInTurn(Site site, JobMix workload) {
    Instant next = Instant.now();
    for (SyntheticJob job :
        workload.jobs().stream().sorted(Comparator.comparingLong(SyntheticJob::end)).toList()) {
      sleepUntil(next);
      site.epilog(job.id()).checked();
      next = next.plus(Duration.ofSeconds(1).dividedBy(PER_SECOND));
    }
  }

  private static void sleepUntil(Instant time) {
    while (Instant.now().isBefore(time)) {
      LockSupport.parkUntil(time.toEpochMilli() + 1);
    }
  }

  private static double percent(Duration cpuTime) {
    return cpuTime.toMillis() / 10.0 / SECONDS;
  }

  private static Figure figure(String what, String format, double value) {
    return Figure.of("  " + what, String.format(Locale.ROOT, format, value));
  }
}
