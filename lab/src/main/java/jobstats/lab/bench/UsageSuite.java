package jobstats.lab.bench;

import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import jobstats.core.fault.Failure;
import jobstats.core.json.Json;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Proc;
import jobstats.lab.cluster.Site;
import jobstats.lab.web.DuckDb;
import jobstats.lab.web.Explorer;
import jobstats.lab.web.Visitor;
import org.awaitility.Awaitility;

/** The usage index: filling it from a million rows, and asking it of one million and ten. */
final class UsageSuite implements Suite {
  private static final int ROWS = 1_000_000;
  private static final int KINDS = 500;

  private final SplittableRandom random = new SplittableRandom(18);

  @Override
  public List<Figure> run(Rig rig) {
    Rig.progress("adding a million rows, of 500 users over five years");
    Lab lab = rig.lab();
    addRows(lab);
    Site site =
        rig.install("usage")
            .set("server.managers", "[root]")
            .set("usage.rates", "{default: {core_hour: 0.01, gpu_hour: 1.2}}");
    List<Figure> figures = new ArrayList<>();
    Json whole;
    try (Explorer explorer = new Explorer(lab, site)) {
      Visitor manager = explorer.browserOf("root");
      List<Long> pages = new ArrayList<>();
      long fill =
          millis(() -> awaitFilled(manager, () -> pages.add(millis(() -> manager.ok("/usage")))));
      figures.add(
          Figure.of("filling the index from 1M rows", fill / 1000 + " s")
              .target("under 30 s", fill < 30_000));
      figures.add(
          Figure.of(
              "the Usage page meanwhile, slowest of " + pages.size(),
              Collections.max(pages) + " ms"));
      figures.add(awaitMonths(explorer, "1M"));
      whole = total(manager);
      if (!whole.at("jobs").equals(Json.of(ROWS))) {
        throw new Failure("the index has " + whole.at("jobs") + " jobs");
      }
      figures.addAll(new UsageQueries(site, manager, "1M").figures(300));
    }

    Rig.progress("filling it again, with three kills");
    lab.run("rm", "-r", site.tree().resolve("state/usage").toString()).checked();
    for (int kill = 0; kill < 3; kill++) {
      try (Explorer explorer = new Explorer(lab, site)) {
        LockSupport.parkNanos(Duration.ofMillis(random.nextLong(4000, 9000)).toNanos());
        explorer.kill();
      }
    }
    try (Explorer explorer = new Explorer(lab, site)) {
      Visitor manager = explorer.browserOf("root");
      awaitFilled(manager, () -> {});
      boolean same =
          total(manager).members().entrySet().stream()
              .allMatch(
                  sum ->
                      Math.abs(
                              sum.getValue().number().orElse(0)
                                  - whole.at(sum.getKey()).number().orElse(0))
                          < 0.01);
      figures.add(
          Figure.of("totals after three kills while it fills", same ? "the same" : "other")
              .target("the same", same));
    }

    Rig.progress("growing the index to ten million");
    DuckDb.run(
        site.tree().resolve("state/usage/usage.duckdb").toString(),
        """
        INSERT INTO attempts SELECT a.* REPLACE (raw_id + 10000000 * copy AS raw_id, eligible_time - 86400 * copy AS eligible_time, start_time - 86400 * copy AS start_time, end_time - 86400 * copy AS end_time)
        FROM attempts a, range(1, 10) copies(copy) ORDER BY end_time DESC;
        DELETE FROM notes WHERE name = 'zone'
        """);
    try (Explorer explorer = new Explorer(lab, site)) {
      Visitor manager = explorer.browserOf("root");
      awaitFilled(manager, () -> {});
      figures.add(awaitMonths(explorer, "10M"));
      figures.addAll(new UsageQueries(site, manager, "10M").figures(1000));
      lab.awaitEnd(lab.submit("true", "--partition=main"));
      long wait =
          millis(
              () ->
                  Rig.await(
                      "the new job",
                      () ->
                          !manager
                              .ok("/api/v1/usage?user=root")
                              .json()
                              .at("groups")
                              .elements()
                              .isEmpty()));
      figures.add(
          Figure.of("a job that has just ended is counted after", wait / 1000 + " s")
              .target("within 60 s", wait < 60_000));
      long peak = Proc.peakBytes(explorer.pid());
      figures.add(
          Figure.of("the server's peak RSS", peak / 1_000_000 + " MB")
              .target("under 1,500 MB", peak < 1_500_000_000));
    }
    return figures;
  }

  /**
   * Each user has one of 50 accounts, and two of four partitions. Waits are from a second to 18
   * hours.
   */
  private static void addRows(Lab lab) {
    ListSuite.addStoredJobs(lab, KINDS);
    String same =
        "job_name, id_assoc, id_qos, id_resv, id_wckey, id_group, het_job_id, het_job_offset,"
            + " state_reason_prev, priority, state, work_dir, cpus_req, nodelist, nodes_alloc,"
            + " tres_alloc, timelimit, admin_comment";
    lab.sql(
        """
        CREATE TEMPORARY TABLE kinds (KEY (kind)) AS SELECT *, id_job %% %3$d AS kind FROM %1$s;
        DELETE FROM %1$s;
        INSERT INTO %1$s (id_job, id_user, account, `partition`, time_submit, time_eligible, time_start, time_end, %2$s)
        SELECT 1000 + seq, 50000 + who, CONCAT('a', who %% 50), CONCAT('p', (who + seq %% 2) %% 4), done - (time_end - time_start) - waited,
          done - (time_end - time_start) - waited, done - (time_end - time_start), done, %2$s
        FROM (SELECT seq, CRC32(seq) %% 500 AS who, FLOOR(EXP(CRC32(-seq) %% 1000 / 90)) AS waited, UNIX_TIMESTAMP() - 3600 - (%4$d - seq) * %5$d * 86400 DIV %4$d AS done FROM seq_1_to_%4$d) numbers
        STRAIGHT_JOIN kinds ON kind = seq %% %3$d
        """
            .formatted(lab.jobTable(), same, KINDS, ROWS, UsageQueries.DAYS));
  }

  private static void awaitFilled(Visitor manager, Runnable meanwhile) {
    Awaitility.await("the index")
        .atMost(Duration.ofMinutes(10))
        .pollInterval(Duration.ofSeconds(1))
        .pollInSameThread()
        .until(
            () -> {
              meanwhile.run();
              return manager.ok("/api/v1/usage?user=root").json().at("filling") == Json.Word.FALSE;
            });
  }

  /** The server adds up whole months once it is filled, and has nothing else to do. */
  private static Figure awaitMonths(Explorer explorer, String jobs) {
    ProcessHandle server = ProcessHandle.of(explorer.pid()).orElseThrow();
    AtomicLong used = new AtomicLong();
    long wait =
        millis(
            () ->
                Awaitility.await("the months")
                    .atMost(Duration.ofMinutes(10))
                    .pollInterval(Duration.ofSeconds(1))
                    .until(
                        () -> {
                          long now = server.info().totalCpuDuration().orElseThrow().toMillis();
                          return now - used.getAndSet(now) < 200;
                        }));
    return Figure.of(jobs + " jobs, adding up their months afterwards", wait / 1000 + " s");
  }

  private static Json total(Visitor manager) {
    return manager
        .ok("/api/v1/usage?by=qos&from=" + LocalDate.now(Lab.ZONE).minusYears(6))
        .json()
        .at("total");
  }

  private static long millis(Runnable work) {
    long began = System.nanoTime();
    work.run();
    return (System.nanoTime() - began) / 1_000_000;
  }
}
