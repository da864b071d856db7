package jobstats.lab.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import jobstats.core.job.Sluid;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.lab.cluster.Checkout;
import jobstats.lab.truth.Numbers;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;

/**
 * The .deb on a node with systemd, cgroup v2 and Debian testing's Slurm, MariaDB and Prometheus,
 * set up by the manual's own lines. The exporter is a stand-in that serves the kernel's counts.
 */
@Tag("full")
@Timeout(value = 30, unit = TimeUnit.MINUTES)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RealNodeIT {
  private static final double MIB = 1 << 20;

  /**
   * It holds 200 MiB, works, rests for some scrapes, and then tells what the kernel has counted.
   */
  private static final String JOB =
      """
      #!/bin/bash
      python3 -c "
      import time
      held = b'x' * (200 << 20)
      while time.process_time() < 8: pass
      time.sleep(20)"
      sleep 12
      job=/sys/fs/cgroup$(sed 's/^0:://; s,/step_.*,,' /proc/self/cgroup)
      echo "${job##*/} $(grep usage_usec "$job/cpu.stat")"
      """;

  @AutoClose private static VirtualNode node;
  private static String alices;
  private static String bobs;

  @BeforeAll
  @Timeout(value = 40, unit = TimeUnit.MINUTES)
  static void installByTheManual() throws IOException {
    node = new VirtualNode();
    serveCgroups();
    node.receivePackage();
    node.shell(block("install", "apt install").lines().findFirst().orElseThrow());
    // slurmdbd makes a cluster's tables when the controller registers.
    node.await("mariadb -e 'SHOW TABLES FROM slurm_acct_db'", "lab_job_table");
    assertThat(node.sql("SELECT @@GLOBAL.innodb_snapshot_isolation"))
        .as("MariaDB's default")
        .isEqualTo("1");
    turnSnapshotIsolationOff();
    node.sql(block("install", "CREATE USER 'jobstats'@"));
    node.write("/etc/jobstats/slurm-db.cnf", "slurm", "600", block("install", "[client]"));
    node.write("/tmp/job", "root", "755", JOB);
    node.shell(
        """
        sed -i 's/sampling_period: 30s/sampling_period: 5s/; s/exporters: .cgroup, nvidia./exporters: [cgroup]/' /etc/jobstats/config.yaml
        echo '%s' >>/etc/slurm/slurm.conf
        scontrol reconfigure
        """
            .formatted(block("install", "EpilogSlurmctld=").strip()));
    node.await("scontrol show config; sinfo", "(?s)jobstats-epilog.*idle");
  }

  @Test
  @Order(1)
  void twoUsersJobsAreStoredAsTheKernelCountedThem() {
    alices = submit("alice", "--mem=500M -c2");
    bobs = submit("bob", "--mem=400M --gres=gpu:1");

    assertAsCounted(alices, "alice", 2, 500);
    assertAsCounted(bobs, "bob", 1, 400);
    assertThat(node.shell("journalctl -t jobstats-worker"))
        .containsPattern("stored on lab: job .*" + alices);
    assertThat(node.as("alice", "jobstats " + alices + "; jobstats list"))
        .contains("COMPLETED", "node1", "summary");
    assertThat(node.shell("sacct -V; prometheus --version; mariadb -V"))
        .containsPattern("slurm(-wlm)? (2[6-9]|[3-9]\\d)\\.")
        .containsPattern("prometheus, version [3-9]\\.");
  }

  @Test
  @Order(2)
  void checkFindsNoFault() {
    assertThat(node.shell("jobstats check " + alices).lines())
        .allMatch(line -> line.startsWith("pass "));
  }

  @Test
  @Order(3)
  void theTimerBackfillsEvenAJobFromBeforeTheUpgradeTo2605() {
    String stored = comment(alices);
    String fresh = node.shell("jobstats -j -f " + alices);
    node.sql("UPDATE lab_job_table SET admin_comment = NULL, sluid = 0 WHERE id_job = " + alices);

    assertThat(node.shell("jobstats -j -f " + alices)).isEqualTo(fresh);
    node.shell(block("install", "jobstats-ingest@").lines().toList().getLast());
    assertThat(node.await("systemctl start jobstats-ingest@lab; " + sacct(alices), "JS1:"))
        .isEqualTo(stored);
    assertThat(
            node.shell(
                "systemctl list-timers jobstats-ingest@lab.timer; systemctl disable --now"
                    + " jobstats-ingest@lab.timer"))
        .contains("jobstats-ingest@lab.service");
  }

  @Test
  @Order(4)
  void soDoesTheDaemon() {
    String stored = comment(bobs);
    node.sql("UPDATE lab_job_table SET admin_comment = NULL WHERE id_job = " + bobs);

    node.shell(
        "echo 'backfill: {clusters: [lab]}' >>/etc/jobstats/config.yaml; systemctl start"
            + " jobstats-ingest");

    assertThat(node.await(sacct(bobs), "JS1:")).isEqualTo(stored);
    assertThat(
            node.shell("systemctl stop jobstats-ingest; systemctl show -P Result jobstats-ingest"))
        .isEqualTo("success");
  }

  @Test
  @Order(5)
  void theWorkerRunsAsAServiceAndTheBannerEstimates() {
    node.shell(
        """
        sed -i 's/start_worker: true/start_worker: false/' /etc/jobstats/config.yaml
        echo 'energy: {cpu_profiles: [{name: lab, cores: 4, tdp: 100}]}' >>/etc/jobstats/config.yaml
        """
            + block("install", "--now jobstats-worker"));

    String id = submit("bob", "--mem=400M");

    assertAsCounted(id, "bob", 1, 400);
    assertThat(node.shell("journalctl -u jobstats-worker")).contains("stored on lab: job " + id);
    assertThat(node.await("SLURM_JOB_ID=" + id + " runuser -u bob jobstats-banner", "Energy: .*Wh"))
        .contains("(estimated)");
  }

  @Test
  @Order(6)
  void theExplorerShowsEachUserTheirOwnJobs() {
    node.sql(block("web", "CREATE USER 'jobstats_web'").replace("…", "PASSWORD"));
    node.write(
        "/etc/jobstats/web-db.cnf",
        "jobstats-web",
        "600",
        "[client]\nuser=jobstats_web\npassword=PASSWORD\n");
    node.shell(
        "echo 'server: {database_option_file: /etc/jobstats/web-db.cnf}'"
            + " >>/etc/jobstats/config.yaml; systemctl enable --now jobstats-web");
    // systemd holds the port long before the emulated server answers on it.
    node.await("curl -si --max-time 20 http://127.0.0.1:8490/", "\\AHTTP/");

    String answers =
        node.as(
            "alice",
            """
            curl -fsSL -c cookies -o /dev/null "$(jobstats web)"
            for id in %s %s; do curl -s -b cookies -w ' HTTP %%{http_code}\\n' http://127.0.0.1:8490/api/v1/jobs/$id; done
            jobstats bundle %1$s /tmp
            """
                .formatted(alices, bobs));

    assertThat(answers).containsSubsequence("node1", "HTTP 200", "not yours", "HTTP 404");
    assertThat(node.shell("tar -tzf energyscopium_result_" + alices + ".tar.gz")).isNotEmpty();
    assertThat(node.journalsOfFailedUnits()).isEmpty();
  }

  @Test
  @Order(7)
  void theGuardTheIndexAndTheDigestWorkUnderTheirUnits() {
    String id =
        node.as("alice", "sbatch --parsable --output=/dev/null --gres=gpu:1 --wrap 'sleep 900'");
    node.write(
        "/usr/local/bin/sendmail", "root", "755", "#!/bin/sh\ngrep ^Subject: | logger -t sent\n");
    node.shell(
        """
        sed -i '/^exit 0/d' /usr/local/bin/cgroup-exporter
        cat >>/usr/local/bin/cgroup-exporter <<'END'
        echo 'nvidia_gpu_duty_cycle{jobid="%s",minor_number="0"} 0'
        END
        sed -i 's/exporters: .cgroup./exporters: [cgroup, nvidia]/' /etc/jobstats/config.yaml
        cat >>/etc/jobstats/config.yaml <<'END'
        mail: {sendmail: /usr/local/bin/sendmail}
        guard: {policies: [{name: Idle, warn_after: 15s, cancel_after: 25s}]}
        digest: {wasted_core_hours: 0}
        END
        systemctl enable --now jobstats-guard.timer jobstats-digest.timer
        """
            .formatted(id));

    node.await("systemctl start jobstats-guard; sacct -X -n -o state -j " + id, "CANCELLED");
    node.await("jobstats " + id, "cancelled by the guard .policy Idle.");
    node.shell("systemctl disable --now jobstats-guard.timer; systemctl start jobstats-digest");

    // With a GPU exporter, the worker would wait for series that the earlier jobs never had.
    node.shell(
        "sed -i 's/exporters: .cgroup, nvidia./exporters: [cgroup]/' /etc/jobstats/config.yaml");
    assertThat(node.shell("journalctl -t sent"))
        .contains("holds 1 idle GPU", "was cancelled", "left resources unused");
    // Only the server's answer comes without a word on standard error.
    node.await(
        "runuser -u alice -- jobstats usage -j 2>&1", "\\A\\[\\n\\{\"user\":\"alice\",\"jobs\":2,");
    assertThat(node.journalsOfFailedUnits()).isEmpty();
  }

  /** The real exporter, under its unit, beside the stand-in that Prometheus scrapes. */
  @Test
  @Order(8)
  void jobstatsNodeTellsTheNumberOfAJobThatIsNamedByItsSluid() {
    node.shell(
        """
        echo 'OPTIONS="--listen 127.0.0.1:9307 --gpu-listen off"' >/etc/default/jobstats-node
        systemctl start jobstats-node
        """);
    String id = submit("bob", "--mem=400M");
    String served = node.await("curl -s 127.0.0.1:9307/metrics", "number=\"" + id + "\"");
    node.shell("systemctl stop jobstats-node");
    assertAsCounted(id, "bob", 1, 400);
    String sluid = node.shell("cat /tmp/job-" + id).split(" ", -1)[0];

    assertThat(served)
        .contains(
            "jobstats_sluid_info{jobid=\"%s\",number=\"%s\",} 1.0".formatted(sluid, id),
            "cgroup_cpus{jobid=\"" + sluid + "\"");
  }

  @Test
  @Order(9)
  void withSnapshotIsolationWeWriteNothingAndSlurmdbdLives() {
    assertThat(node.shell("journalctl -u jobstats-worker")).doesNotContain("snapshot");
    node.sql(
        "SET GLOBAL innodb_snapshot_isolation = ON; UPDATE lab_job_table SET admin_comment = NULL"
            + " WHERE id_job = "
            + bobs);

    String ourWriters =
        """
        SLURM_JOB_ID=%s SLURM_CLUSTER_NAME=lab runuser -u slurm jobstats-epilog
        until journalctl -u jobstats-worker | grep 'innodb_snapshot_isolation is ON' >/dev/null; do sleep 1; done
        runuser -u slurm -- jobstats-ingest -c lab 2>&1 || echo "exit $?"
        """
            .formatted(bobs);
    assertThat(whileSlurmdbdChangesBobsJob("first", ourWriters))
        .contains("innodb_snapshot_isolation=OFF", "exit 1")
        .endsWith("slurmdbd is active");
    assertThat(node.shell(sacct(bobs))).isEmpty();
    node.await("jobstats check", "fault +database .*innodb_snapshot_isolation=OFF");

    turnSnapshotIsolationOff();
    assertAsCounted(bobs, "bob", 1, 400);
  }

  /** This shows that the test before it would have caught a write. */
  @Test
  @Order(10)
  void anyWriteEndsSlurmdbdWithSnapshotIsolationAndNoneWithout() {
    String write =
        "mariadb slurm_acct_db -e 'UPDATE lab_job_table SET mod_time = mod_time + 1 WHERE id_job = %s'"
            .formatted(bobs);
    assertThat(whileSlurmdbdChangesBobsJob("second", write)).isEqualTo("slurmdbd is active");

    node.sql("SET GLOBAL innodb_snapshot_isolation = ON");
    assertThat(whileSlurmdbdChangesBobsJob("third", write)).isEqualTo("slurmdbd is failed");
    assertThat(node.shell("journalctl -u slurmdbd"))
        .contains("a concurrent transaction modified a row");
  }

  /**
   * sacctmgr comments on two jobs, which slurmdbd reads and then changes. A lock on the first holds
   * it up between the two, while {@code script} runs.
   */
  private static String whileSlurmdbdChangesBobsJob(String comment, String script) {
    return node.shell(
        """
        coproc holder { mariadb --unbuffered --skip-column-names slurm_acct_db; }
        echo 'BEGIN; SELECT 1 FROM lab_job_table WHERE id_job = %1$s FOR UPDATE;' >&${holder[1]}
        read -r <&${holder[0]}
        timeout 250 sacctmgr -i modify job where jobid=%1$s,%2$s cluster=lab set comment=%3$s &>/dev/null &
        until mariadb -e 'SELECT trx_state FROM information_schema.innodb_trx' | grep -q WAIT; do sleep 1; done
        %4$s
        echo 'ROLLBACK;' >&${holder[1]}
        wait $! || true
        sleep 10
        echo "slurmdbd is $(systemctl is-active slurmdbd)"
        """
            .formatted(alices, bobs, comment, script));
  }

  private static void turnSnapshotIsolationOff() {
    node.shell(block("install", "innodb_snapshot_isolation=OFF"));
    node.await("sacctmgr -n -P show cluster format=cluster", "\\Alab");
  }

  private static String submit(String user, String options) {
    return node.as(user, "sbatch --parsable --output=/tmp/job-%j " + options + " /tmp/job");
  }

  private static String sacct(String id) {
    return "sacct -X -n -P -j " + id + " -o admincomment";
  }

  private static String comment(String id) {
    return node.await(sacct(id), "JS1:");
  }

  private static void assertAsCounted(String id, String user, int cpus, int mebibytes) {
    Json.Obj stored = Js1.in(comment(id)).orElseThrow().document();
    String[] kernel = node.shell("cat /tmp/job-" + id).split(" ", -1);
    Map<String, Double> figures = Numbers.of(stored);

    assertThat(Sluid.parse(kernel[0])).as("the cgroup's name").isPresent();
    assertThat(figures)
        .containsEntry("nodes/node1/cpus", (double) cpus)
        .containsEntry("nodes/node1/total_memory", mebibytes * MIB)
        .doesNotContainKey("incomplete");
    assertThat(figures.get("nodes/node1/total_time"))
        .isCloseTo(Double.parseDouble(kernel[2]) / 1e6, withinPercentage(10));
    assertThat(figures.get("nodes/node1/used_memory")).isBetween(200 * MIB, 230 * MIB);
    assertThat(JsonReader.read(node.as(user, "jobstats -j " + id), "the output"))
        .isEqualTo(SummaryJson.classicKeys(stored));
  }

  private static void serveCgroups() throws IOException {
    node.write(
        "/usr/local/bin/cgroup-exporter",
        "root",
        "755",
        Files.readString(Checkout.root().resolve("scripts/lab/cgroup-exporter")));
    node.write(
        "/etc/systemd/system/cgroups.socket",
        "root",
        "644",
        "[Socket]\nListenStream=127.0.0.1:9306\nAccept=yes\n");
    node.write(
        "/etc/systemd/system/cgroups@.service",
        "root",
        "644",
        "[Service]\n"
            + "ExecStart=/usr/local/bin/cgroup-exporter\n"
            + "StandardInput=socket\n"
            + "StandardError=journal\n");
    node.shell("systemctl start cgroups.socket");
  }

  /** The first block of code on a page of the manual that has {@code words}. */
  private static String block(String page, String words) {
    try {
      return Pattern.compile("(?s)```\\w*\n(.*?)```")
          .matcher(Files.readString(Checkout.root().resolve("docs/" + page + ".md")))
          .results()
          .map(block -> block.group(1))
          .filter(block -> block.contains(words))
          .findFirst()
          .orElseThrow()
          .replace("mycluster", "lab");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
