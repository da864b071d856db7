package jobstats.lab.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import jobstats.core.js1.Js1;
import jobstats.lab.cluster.MadeNode;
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
 * From bare Slurm to exact figures, on the real node. Its Prometheus scrapes nothing at first, and
 * then every 20 s. Its MariaDB has snapshot isolation on, as it comes. Only NVIDIA's library is a
 * stand-in.
 */
@Tag("full")
@Timeout(value = 30, unit = TimeUnit.MINUTES)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ThreeCommandsIT {
  private static final double MEGABYTE = 1e6;
  private static final String ISOLATION = "mariadb -NBe 'SELECT @@innodb_snapshot_isolation'";
  private static final String SLURMDBD = "systemctl show -P MainPID slurmdbd";

  @AutoClose private static VirtualNode node;

  @BeforeAll
  @Timeout(value = 40, unit = TimeUnit.MINUTES)
  static void boot() throws IOException {
    node = new VirtualNode();
    node.receivePackage();
    String library =
        Base64.getEncoder()
            .encodeToString(Files.readAllBytes(MadeNode.standIn().resolve("libnvidia-ml.so.1")));
    node.write(
        "/etc/nvml-stand-in",
        "root",
        "644",
        "0 10 100 90 0 hopper\n1 20 200 90 0 hopper\n2 30 300 90 0 hopper\n3 40 400 90 0 hopper\n");
    node.write(
        "/etc/prometheus/prometheus.yml", "root", "644", "scrape_configs:\n  - job_name: own\n");
    node.shell(
        "base64 -d >/usr/lib/libnvidia-ml.so.1 <<<"
            + library
            + "; systemctl stop prometheus; rm -rf /var/lib/prometheus/metrics2/*; systemctl start"
            + " prometheus");
    node.await(
        "mariadb -e 'SHOW TABLES FROM slurm_acct_db'; curl -s 127.0.0.1:9090/-/ready",
        "(?s)lab_job_table.*Ready");
  }

  @Test
  @Order(1)
  void theNextJobHasASummaryAndCheckPasses() {
    node.shell("dpkg -i jobstats_*.deb; systemctl enable --now jobstats-node");
    node.shell("sed -i 's/sampling_period: 30s/sampling_period: 20s/' /etc/jobstats/config.yaml");
    assertThat(node.shell(ISOLATION)).isEqualTo("1");
    String slurmdbd = node.shell(SLURMDBD);
    assertThat(node.shell("jobstats setup --yes")).doesNotContain("By hand", "fault ");
    assertThat(node.shell(ISOLATION)).isEqualTo("0");
    assertThat(node.shell(SLURMDBD)).isNotIn(slurmdbd, "0");
    assertThat(node.shell("my_print_defaults --mysqld")).contains("snapshot_isolation=OFF");
    node.await("sinfo", "idle");

    String id = submit("alice", "--gres=gpu:1", "sleep 65");

    assertThat(figures(id))
        .containsEntry("nodes/node1/gpu_utilization/0", 10.0)
        .doesNotContainKey("incomplete");
    assertThat(node.shell("jobstats check").lines()).allMatch(line -> line.startsWith("pass "));
    assertThat(node.shell("jobstats setup --yes")).contains("There is nothing to change.");
    assertThat(node.shell("systemctl is-active jobstats-ingest@lab.timer")).isEqualTo("active");
  }

  @Test
  @Order(2)
  void cpuTimeIsWithinASecondOfSlurms() {
    for (int seconds : List.of(5, 13, 47)) {
      String id =
          submit(
              "bob",
              "-c2",
              "for core in 1 2; do timeout "
                  + seconds
                  + " sh -c \"while :; do :; done\" & done; wait");
      double stored = figures(id).get("nodes/node1/total_time");
      String[] slurm =
          node.shell("sacct -n -P -o totalcpu -j " + id)
              .lines()
              .findFirst()
              .orElseThrow()
              .split(":", -1);

      assertThat(stored)
          .as("%s s", seconds)
          .isCloseTo(60 * Double.parseDouble(slurm[0]) + Double.parseDouble(slurm[1]), within(1.0));
    }
  }

  @Test
  @Order(3)
  void aLastSpikeOfMemoryCountsAndThePageCacheDoesNot() {
    String spike =
        submit(
            "alice",
            "--mem=600M",
            "sleep 25; python3 -c \"import time; held = b\\\"x\\\" * 300_000_000; time.sleep(2)\"");
    String writer = submit("bob", "--mem=600M", "head -c 200M /dev/zero >/var/tmp/big; sleep 5");

    assertThat(figures(spike).get("nodes/node1/used_memory"))
        .isCloseTo(300 * MEGABYTE, withinPercentage(10));
    assertThat(figures(writer).get("nodes/node1/used_memory")).isLessThan(20 * MEGABYTE);
  }

  @Test
  @Order(4)
  void eachJobHasTheGpuThatSlurmGaveItAndARestartSpoilsNothing() {
    String idle =
        node.as(
                "alice",
                "salloc --no-shell --gres=gpu:1 2>&1 | grep -o 'allocation [0-9]*' | tail -n 1")
            .split(" ", -1)[1];
    String liar =
        submit(
            "bob",
            "--gres=gpu:1 --mem=600M",
            "export CUDA_VISIBLE_DEVICES=0 SLURM_JOB_GPUS=0; python3 -c \"import time; held ="
                + " b\\\"x\\\" * 300_000_000; time.sleep(2)\"; touch /tmp/rested; exec sleep 70");
    node.await(
        "ls /tmp; curl -s 127.0.0.1:9445/metrics",
        "(?s)rested.*minor_number=\"0\"[^}]*jobid=\""
            + idle
            + "\".*minor_number=\"1\"[^}]*jobid=\""
            + liar
            + "\"");
    node.shell("sleep 25; systemctl restart jobstats-node");

    Map<String, Double> figures = figures(liar);
    node.shell("scancel " + idle);

    assertThat(figures)
        .containsEntry("nodes/node1/gpu_utilization/1", 20.0)
        .doesNotContainKeys("nodes/node1/gpu_utilization/0", "incomplete");
    assertThat(figures.get("nodes/node1/used_memory"))
        .isCloseTo(300 * MEGABYTE, withinPercentage(10));
    assertThat(figures(idle)).containsEntry("nodes/node1/gpu_utilization/0", 10.0);
  }

  @Test
  @Order(5)
  void aKillForLackOfMemoryIsReportedAndNoScrapeWasLost() {
    String id =
        submit("alice", "--mem=100M", "python3 -c \"held = b\\\"x\\\" * 300_000_000\"; true");

    assertThat(figures(id)).containsEntry("why/oom_kills", 1.0);
    assertThat(node.as("alice", "jobstats " + id)).contains("OOM kills: 1");
    // One may fall on the restart.
    assertThat(
            node.shell(
                "curl -s 127.0.0.1:9090/api/v1/query --data-urlencode"
                    + " 'query=max(count_over_time(up[1h]) - sum_over_time(up[1h]))'"))
        .containsPattern(",\"[01]\"]");
  }

  private static String submit(String user, String options, String script) {
    return node.as(
        user, "sbatch --parsable --output=/dev/null " + options + " --wrap '" + script + "'");
  }

  private static Map<String, Double> figures(String id) {
    String comment = node.await("sacct -X -n -P -j " + id + " -o admincomment", "JS1:");
    assertThat(comment).as("job " + id).startsWith("JS1:H4sI");
    return Numbers.of(Js1.in(comment).orElseThrow().document());
  }
}
