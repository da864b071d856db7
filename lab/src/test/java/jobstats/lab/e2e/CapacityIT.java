package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.net.URI;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Seen;
import jobstats.core.summary.Summary;
import jobstats.lab.cluster.Daemon;
import jobstats.lab.cluster.FreePorts;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.synthetic.Host;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;
import jobstats.lab.web.Explorer;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * In June the cluster has only n1. On 1 July n2 joins, which is the partition {@code big}, and is
 * drained for two days. The events are Slurm's own, moved back in time.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@OwnCluster
class CapacityIT {
  private static final Lab LAB = Lab.start();
  private static final long HOUR = 3600;
  private static final long DAY = 24 * HOUR;
  private static final long JULY = LocalDate.of(2026, 7, 1).atStartOfDay(Lab.ZONE).toEpochSecond();
  private static final String SUMMER = "usage -a -S 2026-06-01 -E 2026-08-01";
  private static final String DAYS = "from=2026-06-01&to=2026-07-31";
  private static final String WITH_RAPL =
      """
      {"nodes": {"n1": {"total_time": 9, "cpus": 4}}, "total_time": 86400, "gpus": 0,
       "energy": {"cpu": 7200000}}
      """;

  private static Site alone;
  private static Site served;
  private static Explorer explorer;

  @BeforeAll
  static void makeHistory() {
    for (String command :
        List.of(
            "sacctmgr -i add cluster far",
            "scontrol create PartitionName=big Nodes=n2 State=DOWN",
            "scontrol update NodeName=n[1-2] State=DRAIN Reason=test")) {
      LAB.run(command.split(" ", -1)).checked();
    }
    LAB.submit("true", "--partition=whole", "--hold");
    long array =
        LAB.submit("true", "--partition=big", "--array=1-5:2", "--gres=gpu:a100:1", "--ntasks=2");
    LAB.awaitRows(array, "waits", _ -> true);
    Awaitility.await()
        .until(() -> LAB.sql("SELECT 1 FROM lab_event_table WHERE node_name <> ''").size() == 2);
    LAB.sql(
        """
        UPDATE lab_event_table SET time_start = %1$d WHERE node_name = '';
        UPDATE lab_event_table SET time_start = %1$d + 9 * %2$d, time_end = %1$d + 11 * %2$d WHERE node_name = 'n2';
        UPDATE lab_event_table SET node_name = '', cluster_nodes = 'n1', state = 0, time_start = %1$d - 60 * %2$d, time_end = %1$d WHERE node_name = 'n1';
        INSERT INTO far_event_table (time_start, cluster_nodes, tres, reason) VALUES (%1$d, 'f1', '1=10', '');
        UPDATE lab_job_table SET time_eligible = %1$d + 30.5 * %2$d WHERE id_job = %3$d
        """
            .formatted(JULY, DAY, array));
    add("lab", 101, "big", JULY - DAY, JULY + DAY, 100, 2);
    add("lab", 102, "main", JULY + 30 * DAY, JULY + 32 * DAY, 1, 0);
    add("far", 101, "main", JULY, JULY, 10, 0);
    add("lab", 103, "main", JULY - 40 * DAY, JULY - 40 * DAY, 24, 0);
    LAB.sql(
        "UPDATE lab_job_table SET admin_comment = '%s' WHERE id_job = 103"
            .formatted(Js1.of((Json.Obj) JsonReader.read(WITH_RAPL, "summary"))));
    alone = site("alone");
    served = site("served").set("server.managers", "[root]");
    explorer = new Explorer(LAB, served);
    Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> api("usage?cluster=all&" + DAYS).at("complete") == Json.Word.TRUE);
  }

  @AfterAll
  static void stop() {
    explorer.close();
    LAB.close();
  }

  @Test
  @Order(1)
  void theCapacityIsThatOfTheNodesThatWereThereAndUp() {
    for (Site site : List.of(alone, served)) {
      Run whole = run(site, SUMMER);

      // 720 hours of n1, and 744 of both less 48 of n2.
      assertThat(whole.checked())
          .contains(
              "0.3% of 138,240 core-hours allocated",
              "2.3% of 8,640 GPU-hours allocated, and 0.6% really used",
              "3,072 core-hours and 192 GPU-hours, not counted above",
              "equals 0.10 GPUs");
      assertThat(whole.err())
          .contains("The energy of 200 GPU-hours is a guess")
          .doesNotContain("today's nodes", "the time before counts", "asking sacct");
      assertThat(run(site, SUMMER + " -r BIG").checked())
          .contains("of 44,544 core-hours", "of 2,784 GPU-hours");
      // The job's 2 kWh are those of all of n1's cores, so only its 4 GPUs are idle, at 50 W.
      assertThat(run(site, "usage -a -S 2026-05-22 -E 2026-05-23").checked())
          .containsPattern("Energy of jobs +2 kWh")
          .containsPattern("Energy of idle nodes +at least 4.8 kWh");
    }
    assertThat(alone.jobstats("energy", "101").checked())
        .contains("a100 is a guess between 250 and 400 W");
    assertThat(lines(api("jobs/101").at("guessed_ratings"), "type least_w most_w"))
        .containsExactly("a100 250 400");
    assertThat(lines(api("usage?" + DAYS).at("groups"), "guessed_gpu_hours unmetered_gpu_hours"))
        .containsExactly("200 0");
  }

  @Test
  @Order(2)
  void eachMonthHasItsQueueWithTheJobsThatStartedLaterOrStillWait() {
    // Only accounting has the array waiting since July, as it would a runaway job.
    Json answer = api("usage/capacity?" + DAYS);

    assertThat(
            lines(
                answer.at("gpu_models"),
                "gpu_model month card_hours allocated_card_hours used_card_hours queued_card_hours"
                    + " still_queued_card_hours"))
        .containsExactly(
            "a100 2026-06 0 0 0 48 0",
            "a100 2026-07 1392 200 50 48 0",
            "gpu 2026-06 2880 0 0 0 0",
            "gpu 2026-07 4368 0 0 0 0");
    assertThat(lines(answer.at("partitions"), "partition month core_hours queued_core_hours"))
        .containsExactly(
            "big 2026-06 0 96",
            "big 2026-07 44544 96",
            "main 2026-06 46080 0",
            "main 2026-07 92160 96",
            "whole 2026-06 46080 0",
            "whole 2026-07 92160 0");
    assertThat(lines(api("usage/capacity?partition=whole").at("partitions"), "queued_core_hours"))
        .as("a held job does not wait")
        .containsOnly("0");
    Json month = api("usage/capacity?partition=big").at("partitions").elements().getLast();
    double gpuHours = month.at("still_queued_card_hours").number().orElseThrow();
    assertThat(gpuHours).isStrictlyBetween(0.0, 3.0);
    assertThat(month.at("still_queued_core_hours").number().orElseThrow())
        .isCloseTo(2 * gpuHours, within(0.001));
  }

  @Test
  @Order(3)
  void theReportOfSacctThatOfTheIndexAndThePageDrawTheSame() {
    String charts = charts(run(alone, SUMMER + " --format html").checked());

    assertThat(charts)
        .contains("GPU model a100", "Cores of partition big", "waste equals 0.10 GPUs", "<svg")
        .isEqualTo(charts(run(served, SUMMER + " --format html").checked()))
        .isEqualTo(charts(explorer.browserOf("root").get("/usage?" + DAYS).text()));
    assertThat(explorer.browserOf("nobody").get("/usage?" + DAYS).text()).doesNotContain("apacity");
  }

  @Test
  @Order(4)
  void aJobThatWaitsForALimitIsCountedApart() {
    LAB.run("scontrol", "create", "PartitionName=brief", "Nodes=n2", "MaxTime=10").checked();
    long job = LAB.submit("true", "--partition=brief", "--time=5");
    LAB.run("scontrol", "update", "PartitionName=brief", "MaxTime=1").checked();
    Awaitility.await()
        .atMost(Duration.ofSeconds(70))
        .untilAsserted(
            () -> {
              Run report = run(alone, "usage -a -r brief --format html");
              assertThat(report.out() + report.err())
                  .contains("leaves out 1 pending job held back");
            });
    LAB.run("scancel", "" + job).checked();
  }

  @Test
  @Order(5)
  void aClusterWhoseControllerIsDownHasItsCapacityButNoPartitions() {
    for (Site site : List.of(alone, served)) {
      Run both = run(site, SUMMER + " -c all");
      Run partition = run(site, SUMMER + " -c lab,far -r main");

      assertThat(both.checked())
          .contains("of 145,680 core-hours")
          .containsPattern("Energy of idle nodes +unknown");
      assertThat(partition.checked()).doesNotContain("allocated");
      assertThat(partition.err()).contains("the controller of far does not list its nodes");
    }
  }

  @Test
  @Order(6)
  void whoMayNotReadEventsGetsTodaysNodesAndPurgedJobsAreNeverIdleCapacity() {
    LAB.stop(Daemon.SLURMDBD);
    LAB.run(
            "sed",
            "-i",
            "s/^PrivateData=.*/PrivateData=events\\n"
                + "PurgeJobAfter=240months/; /^MaxQueryTimeRange/d",
            LAB.directory() + "/etc/slurmdbd.conf")
        .checked();
    LAB.start(Daemon.SLURMDBD);
    String[] asNobody =
        ("setpriv --reuid=nobody --clear-groups --regid=nogroup "
                + alone.bin("jobstats")
                + " "
                + SUMMER)
            .split(" ", -1);
    Run plain =
        Awaitility.await("the controller registers again")
            .atMost(Duration.ofMinutes(1))
            .until(() -> LAB.run(asNobody), run -> run.out().contains("allocated"));

    assertThat(plain.out()).contains("of 187,392 core-hours");
    assertThat(plain.err()).contains("is that of today's nodes");
    for (Site site : List.of(alone, served)) {
      Run early = run(site, "usage -a -S 2001-01-01 -E 2001-01-02");
      assertThat(early.checked()).doesNotContain("allocated");
      assertThat(early.err()).contains("The capacity is not shown", "purged");
    }
    assertThat(run(alone, "footprint -S 2001-01-01 -E 2001-01-02").err())
        .contains("would look like idle capacity");
  }

  @Test
  @Order(7)
  void theLocalControllerNeedNotBeUpEither() {
    LAB.kill(Daemon.SLURMCTLD);
    for (Site site : List.of(served, alone)) {
      assertThat(run(site, "usage -a -S 2026-05-02 -E 2026-05-03").checked())
          .contains("0% of 1,536 core-hours");
    }
  }

  private static Site site(String name) {
    return LAB.install(name)
        .configure(URI.create("http://127.0.0.1:" + FreePorts.block(1)), JobMix.SAMPLING_PERIOD)
        .set("energy", "{pue: 1, cpu_profiles: [{name: made, cores: 96, tdp: 360}]}");
  }

  private static Run run(Site site, String words) {
    return site.jobstats(words.split(" ", -1));
  }

  private static Json api(String target) {
    return explorer.shellOf("root").ok("/api/v1/" + target).json();
  }

  private static String charts(String html) {
    return html.substring(html.indexOf("Capacity and queue"), html.lastIndexOf("</details>"));
  }

  private static List<String> lines(Json array, String keys) {
    return array.elements().stream()
        .map(
            line ->
                Stream.of(keys.split(" ", -1))
                    .map(key -> UsageRows.plain(line.at(key)))
                    .collect(Collectors.joining(" ")))
        .toList();
  }

  /** On 4 CPUs of n2. Its GPUs are A100s, and a quarter busy. */
  private static void add(
      String cluster, long id, String partition, long eligible, long start, long hours, int gpus) {
    SyntheticJob job =
        new SyntheticJob(
            cluster, id, start, start + hours * HOUR, List.of(Host.named("n2")), 4, gpus, id);
    OptionalDouble memory = OptionalDouble.of(1 << 30);
    Map<String, GpuUsage> cards =
        IntStream.range(0, gpus)
            .boxed()
            .collect(
                Collectors.toMap(
                    String::valueOf, _ -> new GpuUsage(memory, memory, OptionalDouble.of(25))));
    NodeUsage node =
        new NodeUsage(
            memory,
            memory,
            OptionalDouble.of((double) (hours * HOUR)),
            OptionalDouble.of(4),
            cards);
    Summary summary = new Summary(Map.of("n2", node), hours * HOUR, 0, gpus, Seen.ALL);
    LAB.sql(
        JobMix.of(job).inserts().getFirst()
            + "; UPDATE %s_job_table SET `partition` = '%s', time_submit = %3$d, time_eligible = %3$d, admin_comment = '%4$s', tres_alloc = CONCAT('1=4,4=1,', (SELECT GROUP_CONCAT(id, '=%5$d') FROM tres_table WHERE name IN ('gpu', 'gpu:a100'))) WHERE id_job = %6$d"
                .formatted(
                    cluster, partition, eligible, Js1.of(SummaryJson.write(summary)), gpus, id));
  }
}
