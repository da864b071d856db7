package jobstats.lab.e2e;

import static jobstats.lab.e2e.SharedLab.lab;
import static jobstats.lab.e2e.SharedLab.pastJobs;
import static jobstats.lab.e2e.SharedLab.siteForPastJobs;
import static jobstats.lab.e2e.SharedLab.submit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import jobstats.lab.cluster.JobRow;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.synthetic.SyntheticJob;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** A thousand jobs that end together, stored by an account with few rights. */
@Isolated("it fills the queue and the processors")
class BurstIT {
  private static final int JOBS = 1000;

  @AutoClose private final Site site = siteForPastJobs();

  @BeforeEach
  void useOwnAccount() throws IOException {
    lab()
        .sql(
            """
            SET GLOBAL userstat = 1;
            CREATE USER %1$s@'127.0.0.1' IDENTIFIED BY 'lab' WITH MAX_USER_CONNECTIONS 2;
            GRANT SELECT, UPDATE (admin_comment, mod_time) ON %2$s TO %1$s@'127.0.0.1';
            GRANT SELECT ON tres_table TO %1$s@'127.0.0.1';
            """
                .formatted(site.name(), lab().jobTable()));
    site.set(
        "database.option_file",
        Files.writeString(
            site.tree().resolve("etc/db.cnf"),
            "[client]\nhost=127.0.0.1\nport=%s\nuser=%s\npassword=lab\n"
                .formatted(lab().variable("LAB_DB_PORT"), site.name())));
  }

  @Test
  void aThousandEpilogsAtOnce() {
    List<SyntheticJob> jobs = pastJobs(JOBS, 1, 0);
    long first = jobs.getFirst().id();
    long last = jobs.getLast().id();
    String rows = "id_job BETWEEN " + first + " AND " + last;

    CompletableFuture<Run> epilogs =
        CompletableFuture.supplyAsync(
            () ->
                lab()
                    .run(
                        "sh",
                        "-c",
                        "seq %d %d | xargs -P 64 -I {} env -i SLURM_CLUSTER_NAME=%s SLURM_JOB_ID={} %s"
                            .formatted(first, last, lab().cluster(), site.bin("jobstats-epilog"))));

    assertThat(mostWorkersUntilStored(rows)).isEqualTo(1);
    epilogs.join().checked();
    List<List<String>> comments =
        lab()
            .sql(
                "SELECT admin_comment FROM %s WHERE %s ORDER BY id_job"
                    .formatted(lab().jobTable(), rows));
    for (int i = 0; i < JOBS; i++) {
      Comments.assertSummarises(comments.get(i).getFirst(), jobs.get(i));
    }
    assertThat(connections("TOTAL_CONNECTIONS")).isBetween(1, 2);
  }

  /** Slurm runs these in waves, between which a worker may exit and another connect. */
  @Test
  @Tag("full")
  void aRealArrayOfAThousand() {
    long id = submit(site, "true", "--array=1-" + JOBS);

    assertThat(mostWorkersUntilStored("id_array_job = " + id)).isEqualTo(1);
    assertThat(lab().rows(id)).hasSize(JOBS).extracting(JobRow::comment).containsOnly("JS1:Short");
    assertThat(connections("DENIED_CONNECTIONS")).isZero();
  }

  private int mostWorkersUntilStored(String rows) {
    AtomicInteger most = new AtomicInteger();
    String count =
        "SELECT COUNT(*) FROM %s WHERE %s AND admin_comment <> ''"
            .formatted(lab().jobTable(), rows);
    await()
        .atMost(Duration.ofMinutes(5))
        .pollInterval(Duration.ofMillis(20))
        .until(
            () -> {
              most.accumulateAndGet(site.workers().size(), Math::max);
              return Integer.parseInt(lab().sql(count).getFirst().getFirst()) == JOBS;
            });
    return most.get();
  }

  private int connections(String column) {
    return Integer.parseInt(
        lab()
            .sql(
                "SELECT %s FROM information_schema.USER_STATISTICS WHERE USER = '%s'"
                    .formatted(column, site.name()))
            .getFirst()
            .getFirst());
  }
}
