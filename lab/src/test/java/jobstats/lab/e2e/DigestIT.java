package jobstats.lab.e2e;

import static jobstats.lab.e2e.UsageRows.GONE;
import static jobstats.lab.e2e.UsageRows.add;
import static jobstats.lab.e2e.UsageRows.summary;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import jobstats.lab.cluster.Checkout;
import jobstats.lab.cluster.FreePorts;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.synthetic.JobMix;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The digest, on a cluster of its own. */
@OwnCluster
class DigestIT {
  private static final Lab LAB = Lab.start();
  private static final long HOUR = 3600;

  /** Users that every Linux host has. */
  private static final String ALICE = "daemon";

  private static final String BOB = "bin";
  private static final String PI = "sys";
  private static final String COORDINATOR = "games";
  private static final List<String> OTHERS = List.of("man", "lp", "mail", "news", "uucp", "proxy");

  private final long now = Instant.now().getEpochSecond();

  @BeforeAll
  static void makeAccounts() {
    for (String command :
        List.of(
            "add account physics,chemistry",
            "add account optics parent=physics",
            "add user " + ALICE + "," + String.join(",", OTHERS) + " account=optics",
            "add user " + BOB + "," + GONE + "," + COORDINATOR + " account=chemistry",
            "add coordinator account=chemistry names=" + COORDINATOR)) {
      LAB.run(("sacctmgr -i " + command).split(" ", -1)).checked();
    }
  }

  @BeforeEach
  void makeJobs() {
    LAB.sql("DELETE FROM " + LAB.jobTable());
    add(LAB, 105, BOB, now - 30 * HOUR, 20 * HOUR, 1, summary(20 * HOUR, 1, 0), "");
    add(LAB, 106, ALICE, now - 30 * HOUR, 20 * HOUR, 0, summary(20 * HOUR, 1, -1), "");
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

  @Test
  void slurmIsAskedAsOftenForEightUsersAsForTwo() throws IOException {
    Site site = mailing("calls");
    addIdleJobs(ALICE, 200);
    addIdleJobs(BOB, 210);
    // Up to three listed jobs would each get a call for their script.
    add(LAB, 199, ALICE, now - 30 * HOUR, 12 * HOUR, 1, summary(12 * HOUR, 1, 0), "");
    Run two = site.jobstats("digest", "--dry-run", "--debug");
    OTHERS.forEach(user -> addIdleJobs(user, 220 + 10 * OTHERS.indexOf(user)));

    Run eight = site.jobstats("digest", "--dry-run", "--debug");

    assertThat(eight.checked().lines().filter(line -> line.startsWith("Job "))).hasSize(10);
    assertThat(eight.out()).contains("sim200: 3 jobs wasted 0.00 core-hours and 66.0 GPU-hours.");
    assertThat(eight.out().lines().filter(line -> line.contains("#SBATCH"))).hasSizeGreaterThan(7);
    assertThat(slurmCalls(eight)).hasSameSizeAs(slurmCalls(two)).hasSizeBetween(3, 18);
  }

  @Test
  void aMailSaysWhichAttemptWastedAndAJobWithoutAUserFailsNothing() throws IOException {
    Site site = mailing("attempts");
    add(LAB, 301, ALICE, now - 90 * HOUR, 20 * HOUR, 1, summary(20 * HOUR, 1, 0), ", state = 1024");
    add(LAB, 301, ALICE, now - 60 * HOUR, HOUR, 1, summary(HOUR, 1, 95), "");
    add(
        LAB,
        302,
        ALICE,
        now - 150 * HOUR,
        15 * HOUR,
        1,
        summary(15 * HOUR, 1, 0),
        ", job_name = 'other'");
    add(LAB, 302, BOB, now - 3 * HOUR, HOUR, 0, "", "");
    add(LAB, 303, GONE, now - 90 * HOUR, 30 * HOUR, 1, summary(30 * HOUR, 1, 0), "");
    LAB.sql("UPDATE " + LAB.jobTable() + " SET id_assoc = 0 WHERE id_job = 303");

    assertThat(site.jobstats("digest", "--dry-run").checked())
        .containsPattern(
            "Job 301 .* GPU-hours in an earlier attempt \\(1 of 2\\). See: jobstats 301\n"
                + ".*never seen")
        .containsPattern("Job 302 .* GPU-hours. A later job has its id.\n.*never seen")
        .containsPattern("54321 +no address ");
    site.jobstats("digest").checked();
  }

  @Test
  void aManagersTextIsNarrowAndNamesItsRates() throws IOException {
    Site site = mailing("manager");

    String mails = site.jobstats("digest", "--dry-run").checked();

    String mail = mails.substring(mails.indexOf("To: " + COORDINATOR), mails.indexOf("To: root"));
    assertThat(mail)
        .containsPattern("User +Jobs +Core-hours +Wasted +GPU-hours +Wasted +Cost EUR\n")
        .containsPattern("GPU-hours measured +100%")
        .contains("Memory GB-hours", "in EUR: 0.01 a core-hour");
  }

  @Test
  void slurmsJobsTellWhichClockIsWrong() throws IOException {
    Site site = mailing("clock");
    Path file = Files.createDirectory(site.tree().resolve("digest")).resolve("lab.json");
    Path released = Checkout.root().resolve("lab/src/test/resources/released/37ff498/digest-state");
    Files.writeString(
        file,
        Files.readString(released.resolve("lab.json"))
            .replaceAll("\"time\":\\d+", "\"time\":" + (now + 1000 * HOUR)));

    assertThat(site.jobstats("digest", "--dry-run").checked())
        .contains("To: " + BOB, "clock was ahead");
    add(LAB, 401, BOB, now + 50 * HOUR, HOUR, 0, "", "");
    Run behind = site.jobstats("digest");

    assertThat(behind.exit()).isOne();
    assertThat(behind.err()).contains("this host's clock is behind");
  }

  private void addIdleJobs(String user, long firstId) {
    for (long id = firstId; id < firstId + 3; id++) {
      String name = ", job_name = 'sim" + firstId + "'";
      add(LAB, id, user, now - id * 600, 22 * HOUR, 1, summary(22 * HOUR, 1, 0), name);
    }
  }

  private static List<String> slurmCalls(Run run) {
    return run.err().lines().filter(line -> line.contains("running /")).toList();
  }

  private static Site mailing(String name) throws IOException {
    Site site = site(name);
    Mailbox.of(site);
    return site.set("digest", "{wasted_gpu_hours: 10, state_dir: " + site.tree() + "/digest}");
  }

  private static Site site(String name) {
    return LAB.install(name)
        .configure(URI.create("http://127.0.0.1:" + FreePorts.block(1)), JobMix.SAMPLING_PERIOD)
        .set("usage", "{currency: EUR, rates: {default: {core_hour: 0.01}, gpu: {gpu_hour: 2}}}");
  }
}
