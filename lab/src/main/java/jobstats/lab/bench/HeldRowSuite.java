package jobstats.lab.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import jobstats.core.config.StoreConfig;
import jobstats.core.sql.Database;
import jobstats.core.sql.SingleConnection;
import jobstats.lab.cluster.Site;
import jobstats.lab.synthetic.JobMix;

/**
 * How long another writer waits for our rows, while a third transaction holds one row of each
 * batch.
 */
final class HeldRowSuite implements Suite {
  private static final int JOBS = 1000;
  private static final Duration TARGET = Duration.ofMillis(100);

  @Override
  public List<Figure> run(Rig rig) {
    Site site = rig.install("held-row").set("epilog.start_worker", false);
    JobMix workload = rig.addJobs(JOBS);
    workload.jobs().forEach(job -> site.epilog(job.id()).checked());
    String table = rig.lab().jobTable();
    List<Long> keys =
        rig.database()
            .query(
                "SELECT job_db_inx FROM " + table + " ORDER BY 1",
                List.of(),
                row -> row.getLong(1));
    List<Long> free =
        IntStream.range(0, JOBS).filter(i -> i % 100 != 99).mapToObj(keys::get).toList();
    String touch = "UPDATE " + table + " SET priority = priority + 1 WHERE job_db_inx = ?";
    List<Duration> alone = free.stream().map(key -> time(rig, touch, key)).toList();
    List<Duration> beside = new ArrayList<>();
    try (Database holder =
        new SingleConnection(
            new StoreConfig.Login(rig.lab().optionFile(), rig.lab().variable("LAB_DB_NAME")))) {
      holder.transaction(
          connection -> {
            for (int i = 99; i < JOBS; i += 100) {
              Database.update(connection, touch, List.of(keys.get(i)));
            }
            site.set("epilog.start_worker", true).epilog(workload.jobs().getFirst().id()).checked();
            Rig.await(
                "the summaries of the free rows",
                () -> {
                  free.forEach(key -> beside.add(time(rig, touch, key)));
                  return rig.stored(workload) == free.size();
                });
            return true;
          });
    }
    Rig.await("every summary", () -> rig.stored(workload) == JOBS);
    rig.checkSummaries(workload);
    Race longest =
        Race.ofMedians(List.of(Collections.max(alone)), List.of(Collections.max(beside)));
    return List.of(
        Figure.of("another writer's longest update", longest, "without us")
            .target("under " + TARGET.toMillis() + " ms", longest.subject().compareTo(TARGET) < 0));
  }

  private static Duration time(Rig rig, String update, long key) {
    long began = System.nanoTime();
    rig.database().call(connection -> Database.update(connection, update, List.of(key)));
    return Duration.ofNanos(System.nanoTime() - began);
  }
}
