package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Seen;
import jobstats.core.summary.Summary;
import jobstats.lab.cluster.FreePorts;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Site;
import jobstats.lab.synthetic.Host;
import jobstats.lab.synthetic.SyntheticJob;
import jobstats.lab.synthetic.Workload;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The digest, on a cluster of its own. */
class DigestIT {
  private static final Lab LAB = Lab.start();
  private static final long HOUR = 3600;

  /** Users that every Linux host has, and one that has left. */
  private static final String ALICE = "daemon";

  private static final String BOB = "bin";
  private static final String PI = "sys";
  private static final String COORDINATOR = "games";
  private static final String GONE = "gone";

  @BeforeAll
  static void makeJobs() {
    long now = Instant.now().getEpochSecond();
    for (String command :
        List.of(
            "add account physics,chemistry",
            "add account optics parent=physics",
            "add user " + ALICE + " account=optics",
            "add user " + BOB + "," + GONE + "," + COORDINATOR + " account=chemistry",
            "add coordinator account=chemistry names=" + COORDINATOR)) {
      LAB.run(("sacctmgr -i " + command).split(" ", -1)).checked();
    }
    add(105, BOB, now - 30 * HOUR, 20 * HOUR, 1, summary(20 * HOUR, 1, 0), "");
    add(106, ALICE, now - 30 * HOUR, 20 * HOUR, 0, summary(20 * HOUR, 1, -1), "");
  }

  @AfterAll
  static void stop() {
    LAB.close();
  }

  @Test
  void theDigestTellsEachOnceAPeriodAndShowsWhoImproved() throws IOException {
    Site site = site("digest").set("server.account_managers", "{physics: " + PI + "}");
    assertThat(site.jobstats("digest").err()).contains("the digest is off");
    Path state = site.tree().resolve("digest");
    Mailbox mailbox = Mailbox.of(site);
    site.set(
        "digest",
        "{state_dir: "
            + state
            + ", wasted_gpu_hours: 10, except_users: "
            + COORDINATOR
            + ", addresses: {"
            + BOB
            + ": bob@example.org}, user_mail: {subject: 'For {user}'}}");

    assertThat(site.jobstats("digest", "--dry-run").checked())
        .contains(
            "To: bob@example.org\nSubject: For " + BOB,
            "Job 105",
            "never seen to use one",
            "To: " + PI,
            "To: root")
        .doesNotContain("To: " + ALICE, "To: " + COORDINATOR);
    assertThat(state).doesNotExist();
    Files.createFile(mailbox.downFlag());
    assertThat(site.jobstats("digest").exit()).isOne();
    Files.delete(mailbox.downFlag());
    site.jobstats("digest").checked();
    site.jobstats("digest").checked();
    assertThat(mailbox.mails())
        .hasSize(3)
        .anyMatch(mail -> mail.contains("Usage of physics on lab") && mail.contains("<svg"));

    Path file = state.resolve("lab.json");
    Files.writeString(
        file,
        Files.readString(file)
            .replaceAll(
                "\"time\":\\d+", "\"time\":" + (Instant.now().getEpochSecond() - 8 * 24 * HOUR)));
    LAB.sql(
        "UPDATE %s SET admin_comment = '%s' WHERE id_job = 105"
            .formatted(LAB.jobTable(), summary(20 * HOUR, 1, 90)));
    assertThat(site.jobstats("digest", "--dry-run").checked())
        .doesNotContain("bob@")
        .containsPattern(BOB + " +no .* 2.0 .*\\(1 mail\\) .* 20.0 +yes");
  }

  private static Site site(String name) {
    return LAB.install(name)
        .configure(URI.create("http://127.0.0.1:" + FreePorts.block(1)), Workload.SAMPLING_PERIOD)
        .set("usage", "{currency: EUR, rates: {default: {core_hour: 0.01}, gpu: {gpu_hour: 2}}}");
  }

  /** Of 4 cores on n1, with one GPU unless its load is below 0. */
  private static String summary(long seconds, double busy, double gpuLoad) {
    OptionalDouble memory = OptionalDouble.of(1 << 30);
    Map<String, GpuUsage> gpus =
        gpuLoad < 0
            ? Map.of()
            : Map.of("0", new GpuUsage(memory, memory, OptionalDouble.of(gpuLoad)));
    NodeUsage node =
        new NodeUsage(
            memory,
            memory,
            OptionalDouble.of(4 * busy * (double) seconds),
            OptionalDouble.of(4),
            gpus);
    return Js1.of(
            SummaryJson.write(new Summary(Map.of("n1", node), seconds, 0, gpus.size(), Seen.ALL)))
        .toString();
  }

  private static void add(
      long id, String user, long start, long seconds, int gpus, String comment, String changes) {
    SyntheticJob job =
        new SyntheticJob(
            LAB.cluster(), id, start, start + seconds, List.of(Host.named("n1")), 4, gpus, id);
    String uid = user.equals(GONE) ? "54321" : LAB.run("id", "-u", user).checked().strip();
    LAB.sql(
        Workload.of(job).inserts().getFirst()
            + "; UPDATE %s j, lab_assoc_table a SET j.id_assoc = a.id_assoc, j.account = a.acct, id_user = %s, admin_comment = '%s'%s WHERE a.user = '%s' AND id_job = %d AND time_start = %d"
                .formatted(LAB.jobTable(), uid, comment, changes, user, id, start));
  }
}
