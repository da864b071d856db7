package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.store.ExternalSchema;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Summary;
import jobstats.core.text.FigureUnit;
import jobstats.lab.cluster.Checkout;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.synthetic.GpuForm;
import jobstats.lab.synthetic.Host;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;
import jobstats.lab.web.Explorer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Attempts that share an id and a run time, in tables as an earlier release left them. */
@OwnCluster
class ExternalDatabaseIT {
  @AutoClose private static final Lab LAB = Lab.start();
  @AutoClose private static final MetricsServer PROMETHEUS = MetricsServer.start();
  private static final AtomicInteger COUNT = new AtomicInteger();
  private static final long HOUR = 3600;
  private static final long RUN = 600;
  private static final int REQUEUED = 1024;
  private static final int COMPLETED = 3;

  private final long id = 100L + COUNT.incrementAndGet();
  private final String name = "outside" + id;
  private final long now = Instant.now().getEpochSecond();
  private final Site site =
      LAB.install(name)
          .configure(PROMETHEUS.url(), JobMix.SAMPLING_PERIOD)
          .set("external_database.name", name)
          .set("server.managers", "[root]");

  @BeforeAll
  static void awaitTables() {
    // slurmdbd makes a cluster's tables when the controller registers.
    await().atMost(Duration.ofMinutes(1)).ignoreExceptions().until(() -> LAB.rows(1).isEmpty());
  }

  @BeforeEach
  void makeDatabase() throws IOException {
    Path released = Checkout.root().resolve("lab/src/test/resources/released/37ff498/external.sql");
    LAB.sql(
        "DELETE FROM %s; CREATE DATABASE %2$s; USE %2$s; SET foreign_key_checks = 0; %3$s"
            .formatted(LAB.jobTable(), name, Files.readString(released)));
    site.set("external_database.option_file", account("writer", "SELECT, INSERT, UPDATE, DELETE"))
        .set("external_database.read_option_file", account("reader", "SELECT"));
  }

  @ParameterizedTest(name = "may create a table: {0}")
  @ValueSource(booleans = {true, false})
  void eachAttemptKeepsItsOwn(boolean mayCreate) {
    if (mayCreate) {
      LAB.sql("GRANT CREATE ON %1$s.* TO %1$s_writer@localhost".formatted(name));
    }
    SyntheticJob old = measured(add(72 * HOUR, 1, COMPLETED));
    assertThat(ingest()).contains("1 stored");
    SyntheticJob first = measured(add(5 * HOUR, 2, REQUEUED));
    SyntheticJob second = measured(add(3 * HOUR, 2, COMPLETED));

    assertThat(listed()).containsExactly(wasted(old), Json.Word.NULL, Json.Word.NULL);
    assertThat(ingest()).contains("2 stored");
    assertThat(ingest()).contains("0 stored, 0 short, 0 no data, 0 kept");

    List<Json> own = List.of(wasted(old), wasted(first), wasted(second));
    assertThat(listed()).doesNotHaveDuplicates().isEqualTo(own);
    assertThat(listed(old)).containsExactly(wasted(old));
    assertThat(listed(first)).containsExactly(wasted(first));
    assertThat(site.jobstats(id + "", "-b").checked().strip()).isEqualTo(payload(second));
    assertThat(princetonsAnswer()).containsExactly(List.of(comment(second), "n" + second.end()));
    assertThat(LAB.sql("SELECT 1 FROM %s.job_summary WHERE jobid = %d".formatted(name, id)))
        .hasSize(mayCreate ? 1 : 2);
    assertThat(site.jobstats("check").out().contains(ExternalSchema.CREATE_ATTEMPTS))
        .isEqualTo(!mayCreate);
    if (!mayCreate) {
      assertUsageAndTheServerHave(own);
    }
  }

  @Test
  void redoAndRestoreChangeOnlyTheirOwnAttemptAlsoWhenTheTableComesLater() {
    SyntheticJob first = measured(add(5 * HOUR, 2, REQUEUED));
    SyntheticJob second = measured(add(3 * HOUR, 2, COMPLETED));
    SyntheticJob wrong = job(5 * HOUR, 77);
    storeAsPrinceton(wrong, first.end() + 5);
    assertThat(ingest()).contains("1 stored");
    assertThat(listed()).containsExactly(wasted(wrong), wasted(second));

    LAB.sql("USE " + name + "; " + ExternalSchema.CREATE_ATTEMPTS);
    String undo = site.tree().resolve("undo.jsonl").toString();
    assertThat(ingest("--redo", "all", "--yes", "--backup", undo)).contains("1 stored");
    assertThat(listed()).containsExactly(wasted(first), wasted(second));
    assertThat(site.run("jobstats-ingest", "", "--restore", undo).checked()).contains("1 restored");

    assertThat(listed()).containsExactly(wasted(wrong), wasted(second));
    assertThat(princetonsAnswer()).containsExactly(List.of(comment(second), "n" + second.end()));
    assertThat(LAB.sql("SELECT cluster FROM %s.job_summary WHERE jobid = %d".formatted(name, id)))
        .containsExactly(List.of("lab"));
  }

  @Test
  void aSummaryFromBeforeTheUpgradeOutlivesItsSamplesAndItsId() {
    SyntheticJob old = add(72 * HOUR, 1, COMPLETED);
    // As a backfill does, long after the job.
    storeAsPrinceton(old, old.end() + 10 * HOUR);
    assertThat(listed()).containsExactly(wasted(old));
    assertThat(site.jobstats(id + "", "-b").err()).isEmpty();
    SyntheticJob next = measured(add(3 * HOUR, 2, COMPLETED));
    assertThat(listed(next)).containsExactly(Json.Word.NULL);

    ingest();

    assertThat(listed()).containsExactly(wasted(old), wasted(next));
    assertThat(princetonsAnswer()).containsExactly(List.of(comment(next), "n" + next.end()));
  }

  @Test
  void whatPrincetonsToolWritesOverOursIsOnlyTheNewJobs() {
    SyntheticJob old = measured(add(72 * HOUR, 1, COMPLETED));
    ingest();
    SyntheticJob next = add(3 * HOUR, 2, COMPLETED);

    storeAsPrinceton(next, next.end() + 5);

    assertThat(listed()).containsExactly(wasted(old), wasted(next));
    assertThat(listed(old)).containsExactly(wasted(old));
    assertThat(ingest()).contains("0 stored, 0 short, 0 no data, 0 kept");
  }

  @Test
  void aPassThatOnlyLooksCreatesNoTable() {
    LAB.sql("GRANT CREATE ON %1$s.* TO %1$s_writer@localhost".formatted(name));
    measured(add(3 * HOUR, 2, COMPLETED));

    assertThat(ingest("--dry-run")).contains("1 stored");

    assertThat(LAB.sql("SHOW TABLES FROM " + name)).hasSize(3);
  }

  @Test
  void aReaderWithGrantsByTableStillReadsAndCheckNamesWhatItLacks() {
    LAB.sql(
        """
        GRANT CREATE ON %1$s.* TO %1$s_writer@localhost;
        REVOKE SELECT ON %1$s.* FROM %1$s_reader@localhost;
        GRANT SELECT ON %1$s.job_summary TO %1$s_reader@localhost
        """
            .formatted(name));
    SyntheticJob job = measured(add(3 * HOUR, 2, COMPLETED));
    ingest();

    assertThat(listed()).containsExactly(wasted(job));
    assertThat(site.jobstats("check").out())
        .containsPattern("fault +external db .*Grant it SELECT on " + name + ".job_attempts");
  }

  private void assertUsageAndTheServerHave(List<Json> own) {
    double sum = own.stream().mapToDouble(hours -> hours.number().orElseThrow()).sum();
    Json total =
        json("usage", "-a", "-S", "now-5days", "--by", "cluster", "-j").elements().getFirst();
    assertThat(total.at("wasted_core_hours").number().orElseThrow()).isCloseTo(sum, within(0.001));
    try (Explorer explorer = new Explorer(LAB, site)) {
      Json answer =
          await()
              .atMost(Duration.ofMinutes(1))
              .until(
                  () -> explorer.shellOf("root").get("/api/v1/usage").json(),
                  usage -> usage.at("complete") == Json.Word.TRUE);
      assertThat(answer.at("total").at("wasted_core_hours").number().orElseThrow())
          .isCloseTo(sum, within(0.001));
      assertThat(explorer.log()).doesNotContain(ExternalSchema.ATTEMPTS);
    }
  }

  private String ingest(String... options) {
    return site.run(
            "jobstats-ingest",
            "",
            Stream.concat(Stream.of("-c", LAB.cluster()), Stream.of(options))
                .toArray(String[]::new))
        .checked();
  }

  /** The wasted core-hours of each attempt, oldest first, from what is stored. */
  private List<Json> listed() {
    return listedBetween(now - 100 * HOUR, now);
  }

  /** From a call of sacct that shows no other attempt. */
  private List<Json> listed(SyntheticJob job) {
    return listedBetween(job.start(), job.end());
  }

  private List<Json> listedBetween(long from, long until) {
    return json(
            "list",
            "-a",
            "-D",
            "-S",
            time(from),
            "-E",
            time(until),
            "--sort",
            "start",
            "--format=json")
        .elements()
        .stream()
        .map(job -> job.at("wasted_core_hours"))
        .toList();
  }

  private Json json(String... words) {
    return JsonReader.read(site.jobstats(words).checked(), "the answer");
  }

  /** The row that Princeton's tool reads for the id, with its node. */
  private List<List<String>> princetonsAnswer() {
    return LAB.sql(
        """
        SELECT admin_comment, node_name FROM %1$s.job_summary s JOIN %1$s.job_nodes ON job_summary_id = s.id
        WHERE cluster = 'lab' AND jobid = %2$d
        """
            .formatted(name, id));
  }

  /** Earlier releases wrote the same. */
  private void storeAsPrinceton(SyntheticJob job, long time) {
    LAB.sql(
        """
        INSERT INTO %s.job_summary SET cluster = 'lab', jobid = %d, admin_comment = '%3$s', total_time = %4$d,
          created_at = FROM_UNIXTIME(%5$d), updated_at = created_at
        ON DUPLICATE KEY UPDATE admin_comment = '%3$s', updated_at = FROM_UNIXTIME(%5$d)
        """
            .formatted(name, id, comment(job), RUN, time));
  }

  private SyntheticJob job(long ago, long seed) {
    long end = now - ago;
    return new SyntheticJob(
        LAB.cluster(), id, end - RUN, end, List.of(Host.named("n" + end)), 4, 0, seed);
  }

  private SyntheticJob add(long ago, int uid, int state) {
    SyntheticJob job = job(ago, ago);
    LAB.sql(
        JobMix.of(job).inserts().getFirst()
            + "; UPDATE %s SET id_user = %d, state = %d WHERE time_start = %d"
                .formatted(LAB.jobTable(), uid, state, job.start()));
    return job;
  }

  private Path account(String role, String grants) throws IOException {
    String user = name + "_" + role;
    LAB.sql(
        "CREATE USER %1$s@localhost IDENTIFIED BY 'PASSWORD'; GRANT %2$s ON %3$s.* TO %1$s@localhost"
            .formatted(user, grants, name));
    return Files.writeString(
        site.tree().resolve(role + ".cnf"),
        "[client]\nuser=%s\npassword=PASSWORD\nsocket=%s\n"
            .formatted(user, LAB.variable("LAB_DB_SOCKET")));
  }

  private static SyntheticJob measured(SyntheticJob job) {
    JobMix.of(job).load(PROMETHEUS, GpuForm.LABEL);
    return job;
  }

  private static String time(long second) {
    return LocalDateTime.ofInstant(Instant.ofEpochSecond(second), Lab.ZONE).toString();
  }

  private static String comment(SyntheticJob job) {
    return Js1.PREFIX + payload(job);
  }

  private static String payload(SyntheticJob job) {
    return Js1.of(SummaryJson.write(job.truth())).payload();
  }

  /** The core-hours that it truly left unused. */
  private static Json wasted(SyntheticJob job) {
    Summary truth = SummaryJson.read(SummaryJson.write(job.truth()));
    Map.Entry<String, NodeUsage> node = truth.nodes().entrySet().iterator().next();
    double cores = node.getValue().cpuSeconds().orElseThrow() / truth.countedSeconds(node.getKey());
    return new Json.Num(FigureUnit.HOURS.forPrograms((4 - cores) * RUN / HOUR));
  }
}
