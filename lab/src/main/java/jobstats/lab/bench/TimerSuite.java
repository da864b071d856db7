package jobstats.lab.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Site;

/** A timer's pass with nothing to do, on two tables that gain the same 2,880 jobs a day. */
final class TimerSuite implements Suite {
  private static final int ROUNDS = 9;

  @Override
  public List<Figure> run(Rig rig) {
    Site site = rig.install("timer");
    site.set("backfill.state_dir", site.tree().resolve("state"));
    fill(rig.lab(), "small", 100_000);
    fill(rig.lab(), "large", 1_000_000);
    List<Duration> small = new ArrayList<>();
    List<Duration> large = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      small.add(pass(site, "small"));
      large.add(pass(site, "large"));
    }
    Race race = Race.ofMedians(small, large);
    return List.of(
        Figure.of("timer's idle pass, 1,000,000 rows", race, "100,000 rows")
            .target(
                "under 1 s, at most 1.3x",
                race.ratio() <= 1.3 && race.subject().toMillis() < 1000));
  }

  private static void fill(Lab lab, String cluster, int rows) {
    Rig.progress("filling a table with " + rows + " rows");
    lab.sql(
        """
        SET sql_mode = '';
        CREATE TABLE %1$s_job_table LIKE %2$s;
        INSERT INTO %1$s_job_table (id_job, time_submit, time_start, time_end, state, nodelist, admin_comment)
        SELECT seq, t - 700, t - 600, t, 3, 'n1', CONCAT('JS1:H4sI', REPEAT('A', 200))
        FROM (SELECT seq, UNIX_TIMESTAMP() - 30 * (%3$d - seq) t FROM seq_1_to_%3$d) ends
        """
            .formatted(cluster, lab.jobTable(), rows));
  }

  private static Duration pass(Site site, String cluster) {
    long began = System.nanoTime();
    site.run("jobstats-ingest", "", "--timer", "-c", cluster).checked();
    return Duration.ofNanos(System.nanoTime() - began);
  }
}
