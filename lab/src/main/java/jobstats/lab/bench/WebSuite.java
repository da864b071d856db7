package jobstats.lab.bench;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.lab.cluster.Lab;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.web.Explorer;
import jobstats.lab.web.Spike;
import jobstats.lab.web.Visitor;

/** How fast the explorer's pages open, and whether it bears a crowd in its 512 MB heap. */
final class WebSuite implements Suite {
  private static final int ROWS = 1_000_000;
  private static final int CROWD = 50;
  private static final int VISITS_EACH = 5;
  private static final String USER = System.getProperty("user.name");

  @Override
  public List<Figure> run(Rig rig) {
    Lab lab = rig.lab();
    try (MetricsServer prometheus = MetricsServer.start();
        Explorer explorer =
            new Explorer(
                lab,
                lab.install("web")
                    .configure(prometheus.url(), JobMix.SAMPLING_PERIOD)
                    .set("server.managers", "[" + USER + "]"))) {
      long now = Instant.now().getEpochSecond();
      Rig.progress("loading a week on 100 nodes");
      Spike week =
          stored(lab, prometheus, Spike.endedAt(now, lab.cluster(), 1, 100, Duration.ofDays(7)));
      Spike hour =
          stored(lab, prometheus, Spike.endedAt(now, lab.cluster(), 2, 1, Duration.ofHours(1)));
      Visitor visitor = explorer.browserOf(USER);
      Race opening =
          Race.ofMedians(
              times(20, round -> open(visitor, hour, round)),
              times(5, round -> open(visitor, week, round)));

      copy(lab, hour, 0, 1000);
      List<Duration> few = times(30, _ -> visitor.ok("/jobs"));
      Rig.progress("adding a million rows");
      copy(lab, hour, 1000, ROWS);
      Race own = Race.ofMedians(few, times(30, _ -> visitor.ok("/jobs")));
      Race all = Race.ofMedians(few, times(30, _ -> visitor.ok("/jobs?user=*")));
      long errors = crowd(explorer, week, hour);
      return List.of(
          Figure.of("a week on 100 nodes, page and plots", opening, "an hour on 1")
              .target("under 2 s", opening.subject().toMillis() < 2000),
          Figure.of("my jobs, 1M rows", own, "1,000 rows")
              .target("under 200 ms", own.subject().toMillis() < 200),
          Figure.of("everyone's jobs, 1M rows", all, "1,000 rows")
              .target("under 200 ms", all.subject().toMillis() < 200),
          Figure.of(
                  "failed visits of " + CROWD + " users at once",
                  errors + " of " + CROWD * VISITS_EACH)
              .target("none", errors == 0));
    }
  }

  private static Spike stored(Lab lab, MetricsServer prometheus, Spike spike) {
    spike.load(lab, prometheus);
    lab.sql(
        "UPDATE %s SET id_user = %s, admin_comment = '%s' WHERE id_job = %d"
            .formatted(
                lab.jobTable(),
                lab.run("id", "-u").checked().strip(),
                Js1.of(SummaryJson.write(spike.job().truth())),
                spike.job().id()));
    return spike;
  }

  /** Copies of a job, one every 30 s into the past. A tenth are the visitor's. */
  private static void copy(Lab lab, Spike spike, int after, int last) {
    String same =
        "job_name, account, id_assoc, id_qos, id_resv, id_wckey, id_group, het_job_id,"
            + " het_job_offset, state_reason_prev, `partition`, priority, state, work_dir,"
            + " cpus_req, nodelist, nodes_alloc, tres_alloc, timelimit, admin_comment";
    lab.sql(
        """
        INSERT INTO %1$s (id_job, id_user, time_submit, time_eligible, time_start, time_end, %2$s)
        SELECT 10 + seq, IF(seq %% 10 = 0, id_user, 50000 + seq %% 200), time_submit - 30 * seq,
          time_eligible - 30 * seq, time_start - 30 * seq, time_end - 30 * seq, %2$s
        FROM (SELECT * FROM %1$s WHERE id_job = %3$d LIMIT 1) original, seq_%4$d_to_%5$d
        """
            .formatted(lab.jobTable(), same, spike.job().id(), after + 1, last));
  }

  /** As a browser does: the page, and then its plots at once. No two rounds share a cached plot. */
  private static void open(Visitor visitor, Spike spike, int round) {
    long id = spike.job().id();
    visitor.ok("/jobs/" + id);
    Map<String, Double> peaks = new HashMap<>();
    Stream.of("cpu", "memory", "power")
        .map(
            plot ->
                CompletableFuture.supplyAsync(
                    () ->
                        visitor.ok(
                            "/api/v1/jobs/"
                                + id
                                + "/series?plot="
                                + plot
                                + "&from="
                                + (spike.job().start() + round)),
                    Thread::startVirtualThread))
        .toList()
        .forEach(reply -> peaks.putAll(Spike.peaks(reply.join().json())));
    if (!peaks.equals(Map.of("cpu", Spike.PEAK_CORES, "memory", Spike.PEAK_BYTES))) {
      throw new Failure("the plots of job " + id + " lost its peaks: " + peaks);
    }
  }

  private static long crowd(Explorer explorer, Spike week, Spike hour) {
    Rig.progress(CROWD + " users at once");
    List<Visitor> visitors = Stream.generate(() -> explorer.browserOf(USER)).limit(CROWD).toList();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Future<?>> visits = new ArrayList<>();
      for (int round = 0; round < VISITS_EACH; round++) {
        List<Future<?>> wave = new ArrayList<>();
        for (int i = 0; i < CROWD; i++) {
          Visitor visitor = visitors.get(i);
          int own = 100 + i;
          int shared = 100 + round;
          wave.add(
              threads.submit(
                  () -> {
                    visitor.ok("/jobs?name=synth");
                    visitor.ok("/usage");
                    open(visitor, hour, own);
                    open(visitor, week, shared);
                  }));
        }
        Rig.await("the visits", () -> wave.stream().allMatch(Future::isDone));
        visits.addAll(wave);
      }
      return visits.stream().filter(visit -> visit.state() != Future.State.SUCCESS).count();
    }
  }

  private static List<Duration> times(int rounds, IntConsumer work) {
    return IntStream.range(0, rounds)
        .mapToObj(
            round -> {
              long began = System.nanoTime();
              work.accept(round);
              return Duration.ofNanos(System.nanoTime() - began);
            })
        .toList();
  }
}
