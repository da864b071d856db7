package jobstats.lab.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.core.summary.Activity;
import jobstats.core.summary.Channel;
import jobstats.core.summary.OtherMemory;
import jobstats.core.summary.Summary;
import jobstats.core.summary.Traffic;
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

  private static final String TARGETS = "/var/lib/jobstats-targets/lab.json";
  private static final double MIB = 1 << 20;

  /** The unit's sandbox hides /home. The second mount shares the first one's counters. */
  private static final String MOUNT_NFS =
      """
      mkdir -p -m 1777 /srv/export /home/nfs /mnt/again
      echo '/srv/export 127.0.0.1(rw,no_subtree_check,no_root_squash)' >/etc/exports
      printf '[nfsd]\\ngrace-time=10\\nlease-time=10\\n' >/etc/nfs.conf
      systemctl start nfs-server
      mount -t nfs4 127.0.0.1:/srv/export /home/nfs
      mount --bind /home/nfs /mnt/again
      touch /home/nfs/ready
      """;

  /** Holds so many MiB of one kind for 20 s. The guest's Python cannot map memory. */
  private static final String HOLD_MEMORY =
      """
      #!/usr/bin/perl
      my ($kind, $bytes) = ($ARGV[0], $ARGV[1] << 20);
      sub call { my $number = shift; my $result = syscall($number, @_); $result != -1 or die "$kind: $!"; $result }
      my ($mmap, $madvise, $mlock, $pageout) = (9, 28, 149, 21);
      my ($shared, $anonymous, $populate, $huge) = (1, 0x22, 0x8000, 0x40000);
      if ($kind eq 'huge') {
        call($mmap, 0, $bytes, 3, $anonymous | $populate | $huge, -1, 0);
      } elsif ($kind eq 'swap') {
        # The kernel drops pages of zeros instead of swapping them.
        my $held = 'x';
        $held x= $bytes + 4096;
        call($madvise, (unpack('Q', pack('p', $held)) + 4095) & ~4095, $bytes, $pageout);
        sleep 20;
        exit;
      } else {
        system("head -c $bytes /dev/zero >/var/tmp/$kind") == 0 && open(FILE, "/var/tmp/$kind") or die;
        call($mlock, call($mmap, 0, $bytes, 1, $shared | $populate, fileno(FILE), 0), $bytes) if $kind eq 'locked';
      }
      sleep 20;
      """;

  @AutoClose private static VirtualNode node;

  @BeforeAll
  @Timeout(value = 40, unit = TimeUnit.MINUTES)
  static void boot() throws IOException {
    node = new VirtualNode();
    node.receivePackage();
    node.installStandInDriver();
    node.write(
        "/etc/prometheus/prometheus.yml", "root", "644", "scrape_configs:\n  - job_name: own\n");
    node.shell(
        "systemctl stop prometheus; rm -rf /var/lib/prometheus/metrics2/*; systemctl start"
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
    assertThat(node.shell("jobstats setup --yes"))
        .contains("There is nothing to change.", "Changes made: 0.");
    assertThat(
            node.shell(
                    "systemctl is-active jobstats-ingest@lab.timer jobstats-targets.timer"
                        + " jobstats-metrics")
                .lines())
        .containsOnly("active");
    // The unit makes the file too, in its sandbox.
    assertThat(
            node.shell(
                "rm "
                    + TARGETS
                    + "; systemctl start jobstats-targets jobstats-ingest@lab; runuser -u"
                    + " prometheus cat "
                    + TARGETS))
        .contains("node1:9306", "node1:9445");
    node.await(
        "curl -s 127.0.0.1:9090/api/v1/label/__name__/values",
        "jobstats_ingest_last_pass.*jobstats_targets_last_success");
    assertThat(node.shell("curl -s 127.0.0.1:9090/api/v1/rules"))
        .contains("JobstatsGuardStopped")
        .doesNotContain("\"health\":\"err\"");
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

      assertThat(figures(id).get("nodes/node1/total_time"))
          .as("%s s", seconds)
          .isCloseTo(slurmsCpuSeconds(id), within(1.0));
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

  @Test
  @Order(6)
  void knownBytesToDiskAndToNfsAreStoredAndReported() {
    node.shell(MOUNT_NFS);
    Map.of(Channel.DISK, "/var/tmp/known", Channel.NFS, "/home/nfs/known")
        .forEach(
            (channel, file) -> {
              node.await("sync; squeue -h | wc -l", "\\A0\\z");
              // Slurm's counts are those of its last poll, which by default comes every 30 s.
              String id =
                  submit(
                      "alice",
                      "--mem=600M --acctg-freq=task=1",
                      "dd if=/dev/zero of=%s bs=1M count=400 conv=fsync; dd if=%1$s of=/dev/null bs=1M iflag=direct; sleep 4"
                          .formatted(file));
              Activity activity = summary(id).activity();
              assertThat(activity.aloneShare().orElseThrow()).isGreaterThan(0.7);
              Traffic traffic = activity.traffic().get(channel);
              assertThat(traffic.read())
                  .as(channel.key())
                  .isCloseTo(400 * MIB, withinPercentage(5));
              assertThat(traffic.written())
                  .as(channel.key())
                  .isCloseTo(400 * MIB, withinPercentage(5));
              // To Slurm, /dev/zero and /dev/null are files too: 800 MiB each way.
              assertThat(node.as("alice", "jobstats " + id))
                  .containsPattern("All processes( +(7[6-9]|8[0-3])\\d(\\.\\d+)? ?MB){2}")
                  .contains(channel.title());
            });
  }

  @Test
  @Order(7)
  void theProgramsThatRanAreNamedAndThreadsThatWaitAreCounted() {
    String two =
        submit(
            "alice", "-c2", "timeout 20 sha256sum /dev/zero & timeout 10 md5sum /dev/zero; wait");
    String crowded =
        submit("bob", "-c1", "for n in 1 2 3 4; do timeout 20 sha1sum /dev/zero & done; wait");

    assertThat(summary(two).activity().programs().keySet())
        .startsWith("sha256sum", "md5sum")
        .doesNotContain("slurmstepd");
    assertThat(summary(crowded).activity().runningThreads().orElseThrow()).isBetween(1.5, 4.5);
  }

  @Test
  @Order(8)
  void aLockedFileHugePagesAndSwapAreNeededAndThePageCacheIsNot() {
    node.write("/usr/local/bin/hold-memory", "root", "755", HOLD_MEMORY);
    node.shell(
        "fallocate -l 300M /swap; chmod 600 /swap; mkswap -q /swap; swapon /swap; echo 3"
            + " >/proc/sys/vm/drop_caches; sysctl -q vm.nr_hugepages=40");
    Map<String, String> ids = new HashMap<>();
    for (String kind : List.of("locked", "huge", "swap", "cached")) {
      // The submitter's limit on locked memory is 8 MB.
      ids.put(
          kind,
          submit(
              "alice",
              "--mem=400M --propagate=NONE",
              "/usr/local/bin/hold-memory " + kind + " 80"));
    }
    assertThat(otherMemory(ids.get("locked")).resident()).isBetween(80 * MIB, 110 * MIB);
    assertThat(otherMemory(ids.get("huge")).hugePages()).isCloseTo(80 * MIB, withinPercentage(5));
    assertThat(otherMemory(ids.get("huge")).resident()).isBetween(80 * MIB, 110 * MIB);
    assertThat(otherMemory(ids.get("swap")).swap()).isCloseTo(80 * MIB, withinPercentage(10));
    assertThat(otherMemory(ids.get("cached"))).isEqualTo(OtherMemory.NONE);
  }

  @Test
  @Order(9)
  void theFixedTargetsOfAnEarlierSetupAreMovedOver() {
    node.write(
        "/etc/prometheus/prometheus.yml",
        "root",
        "644",
        """
        scrape_configs:
          - {job_name: jobstats-lab, scrape_interval: 20s, static_configs: [{targets: ['node1:9306', 'node1:9445'], labels: {cluster: 'lab'}}]}
        """);
    node.shell(
        "systemctl disable --now jobstats-targets.timer jobstats-metrics; rm -r"
            + " /var/lib/jobstats-targets; systemctl reload prometheus");

    assertThat(node.shell("jobstats setup --yes"))
        .contains("in place of the static_configs")
        .doesNotContain("By hand");
    assertThat(
            node.shell(
                "promtool check config /etc/prometheus/prometheus.yml; cat"
                    + " /etc/prometheus/prometheus.yml"))
        .contains(TARGETS)
        .doesNotContain("node1");
    assertThat(node.shell("jobstats setup --yes"))
        .contains("Changes made: 0. Steps left to you: 0.");
  }

  /** An allocation without a batch step is what a job's other nodes see. */
  @Test
  @Order(10)
  void withoutContainTheCgroupsOfAllStepsAreAddedUp() {
    node.shell("sed -i /^PrologFlags/d /etc/slurm/slurm.conf; systemctl restart slurmctld slurmd");
    node.await("sinfo", "idle");
    assertThat(node.shell("scontrol show config | grep ^PrologFlags")).doesNotContain("Contain");

    String id =
        node.as(
            "alice",
            "salloc -Q -n1 sh -c 'for n in 1 2 3 4 5 6; do srun timeout 6 sha1sum /dev/zero"
                + " 2>/dev/null; sleep 2; done; echo $SLURM_JOB_ID'");

    assertThat(figures(id).get("nodes/node1/total_time"))
        .isGreaterThan(12)
        .isCloseTo(slurmsCpuSeconds(id), within(2.0));
    assertThat(
            node.shell(
                "curl -s 127.0.0.1:9090/api/v1/query --data-urlencode"
                    + " 'query=last_over_time(jobstats_job_carried[10m])'"))
        .contains("\"__name__\":\"jobstats_job_carried\"");
  }

  private static double slurmsCpuSeconds(String id) {
    String[] time =
        node.shell("sacct -n -P -o totalcpu -j " + id)
            .lines()
            .findFirst()
            .orElseThrow()
            .split(":", -1);
    return 60 * Double.parseDouble(time[0]) + Double.parseDouble(time[1]);
  }

  private static OtherMemory otherMemory(String id) {
    return summary(id).nodes().get("node1").otherMemory();
  }

  private static Summary summary(String id) {
    return SummaryJson.read(document(id));
  }

  private static String submit(String user, String options, String script) {
    return node.as(
        user, "sbatch --parsable --output=/dev/null " + options + " --wrap '" + script + "'");
  }

  private static Map<String, Double> figures(String id) {
    return Numbers.of(document(id));
  }

  private static Json.Obj document(String id) {
    String comment = node.await("sacct -X -n -P -j " + id + " -o admincomment", "JS1:");
    assertThat(comment).as("job " + id).startsWith("JS1:H4sI");
    return Js1.in(comment).orElseThrow().document();
  }
}
