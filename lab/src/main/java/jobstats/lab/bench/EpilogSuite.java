package jobstats.lab.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import jobstats.core.config.Decimal;
import jobstats.core.fault.Failure;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.Fault;
import jobstats.lab.metrics.FaultyServer;

/** How long the epilog holds Slurm, and in how much memory. */
final class EpilogSuite implements Suite {
  private static final double MOST_TIMES_TRUE = 6;
  private static final double MOST_WITH_WORKER_START = 6.6;
  private static final int MOST_MEGABYTES = 30;
  private static final int MEMORY_ROUNDS = 5;

  @Override
  public List<Figure> run(Rig rig) {
    Site site = rig.install("epilog");
    long stored = rig.addStoredJob(site).id();
    List<Figure> figures =
        new ArrayList<>(
            measure(
                "epilog, worker running",
                MOST_TIMES_TRUE,
                rig,
                site,
                stored,
                () -> awaitWorker(site)));
    figures.addAll(
        measure(
            "epilog, starting the worker",
            MOST_WITH_WORKER_START,
            rig,
            site,
            stored,
            () -> endWorker(site)));
    endWorker(site);

    try (FaultyServer hanging = FaultyServer.failing(Fault.HANG)) {
      site.set("prometheus.url", hanging.url());
      long lacking = rig.addJobs(1).jobs().getFirst().id();
      site.epilog(lacking).checked();
      Rig.await("a query that hangs", () -> hanging.queries() > 0);
      figures.addAll(
          measure(
              "epilog, Prometheus hanging",
              MOST_TIMES_TRUE,
              rig,
              site,
              lacking,
              () -> awaitWorker(site)));
    }
    if (site.log().contains("jobstats-epilog")) {
      throw new Failure("the epilog did not do its work: " + site.log());
    }
    return figures;
  }

  private static List<Figure> measure(
      String what, double most, Rig rig, Site site, long id, Runnable prepare) {
    Rig.progress(what);
    String epilog = site.bin("jobstats-epilog").toString();
    Map<String, String> environment = rig.epilogEnvironment(id);
    Race race = Race.run(List.of("/bin/true"), List.of(epilog), environment, prepare);
    double megabytes = 0;
    for (int round = 0; round < MEMORY_ROUNDS; round++) {
      prepare.run();
      megabytes = Math.max(megabytes, Cost.of(List.of(epilog), environment).megabytes());
    }
    return List.of(
        Figure.of(what, race, "/bin/true")
            .target("at most " + Decimal.plain(most) + "x", race.ratio() <= most),
        Figure.of("  peak RSS", String.format(Locale.ROOT, "%.1f MB", megabytes))
            .target("under " + MOST_MEGABYTES + " MB", megabytes < MOST_MEGABYTES));
  }

  private static void awaitWorker(Site site) {
    Rig.await("a worker", () -> !site.workers().isEmpty());
  }

  /** Waiting for it first proves that the last epilog started one. */
  private static void endWorker(Site site) {
    awaitWorker(site);
    List<ProcessHandle> workers = site.workers();
    workers.forEach(ProcessHandle::destroyForcibly);
    // A dying process loses its command line before its lock, so ask for the lock itself.
    Run.of(List.of("flock", site.spool().toString(), "true"), Map.of("PATH", "/usr/bin:/bin"), "")
        .checked();
  }
}
