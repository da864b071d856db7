package jobstats.insight.capacity;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.config.Config;
import jobstats.core.config.YamlFile;
import jobstats.core.job.Allocation;
import jobstats.core.job.PendingJob;
import jobstats.core.json.Json;
import jobstats.core.slurm.AccountingRules;
import jobstats.core.slurm.SlurmSettings;
import jobstats.insight.diagnosis.Waste;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.Capacity;
import jobstats.insight.usage.Membership;
import jobstats.insight.usage.QueueWait;
import jobstats.insight.usage.UsageConfig;
import jobstats.insight.usage.UsageFact;
import jobstats.insight.usage.UsageKey;
import jobstats.insight.usage.UsagePeriod;
import jobstats.insight.usage.UsageQuestion;
import jobstats.insight.usage.UsageTally;
import org.junit.jupiter.api.Test;

/** The period is the 100 hours from second 360,000 to 720,000. */
class CapacityTest {
  private static final Config SITE =
      Config.of(Optional.empty(), YamlFile.parse("energy: {pue: 1}", "c"));
  private static final String TODAY =
      """
      NodeName=c1 CPUTot=10 Partitions=cpu CfgTRES=cpu=10
      NodeName=g1 CPUTot=10 Gres=gpu:h100:2 Partitions=<i>gpu CfgTRES=cpu=10,gres/gpu=2
      """;
  private static final String BOTH = "|1|Unknown|0|cpu=20,gres/gpu=2|c1,g1\n";

  private final UsageTally tally =
      new UsageTally(
          UsageQuestion.table(
                  new UsagePeriod(360_000, 720_000, ZoneOffset.UTC), List.of(UsageKey.USER))
              .withCapacity(UsageQuestion.CapacityDetail.MONTHLY),
          UsageConfig.of(SITE));
  private String rules = "";
  private List<PendingJob> recorded = List.of();
  private Optional<ControllerQueue> queue = Optional.empty();

  @Test
  void aNodeThatIsDownIsNoCapacityAndOneThatSleepsDrawsNothing() {
    String events =
        BOTH
            + """
            |400000|500000|1|cpu=20,gres/gpu=2|
            g1|324000|396000|514|cpu=10,gres/gpu=2|
            g1|378000|396000|1|cpu=10,gres/gpu=2|
            g1|684000|Unknown|6|cpu=10,gres/gpu=2|
            c1|360000|540000|4098|cpu=10|
            """;

    assertThat(
            figures(
                of(events, TODAY),
                "core_hours",
                "card_hours",
                "down_card_hours",
                "idle_energy_kwh"))
        .containsExactly(1800.0, 160.0, 20.0, 1.3 + 8);
    assertThat(figures(of(events, TODAY, "CPU"), "core_hours", "card_hours"))
        .containsExactly(1000.0, 0.0);
  }

  @Test
  void aNodeThatHasLeftCountsForTheClusterAndOneThatIsStillToComeDoesNot() {
    String events = "|1|Unknown|0|cpu=25,gres/gpu=2|c1,g1,x1\n";
    Capacity left = of(events, TODAY);
    Capacity future = of(events + "x1|1|Unknown|6|cpu=5|", TODAY);

    assertThat(figures(left, "core_hours")).containsExactly(2500.0);
    assertThat(left.notes()).singleElement().asString().contains("no longer listed");
    assertThat(figures(future, "core_hours")).containsExactly(2000.0);
    assertThat(future.notes()).isEmpty();
  }

  @Test
  void beforeTheFirstEventThereWasNoClusterUnlessJobsRan() {
    String events = "|540000|Unknown|0|cpu=20|c1,g1";
    assertThat(figures(of(events, TODAY), "core_hours")).containsExactly(1000.0);

    add("cpu", "", Map.of(Summand.CORE_HOURS, 1));

    assertThat(figures(of(events, TODAY), "core_hours")).containsExactly(2000.0);
    assertThat(of(events, TODAY).notes()).anyMatch(note -> note.contains("the time before counts"));
  }

  @Test
  void withoutEventsItIsTodaysNodesAndWithoutThoseUnknown() {
    assertThat(figures(of("", TODAY), "core_hours")).containsExactly(2000.0);
    assertThat(of("", TODAY).notes()).singleElement().asString().contains("today's nodes");
    assertThat(List.of(of("", ""), of(BOTH, "", "cpu"), of(BOTH, TODAY, "cpu", "gone")))
        .allMatch(capacity -> capacity.total().isEmpty())
        .allMatch(capacity -> capacity.notes().getFirst().startsWith("The capacity is not shown"));
  }

  @Test
  void jobsThatHeldMoreThanTheNodesHadGiveNoShare() {
    add("cpu", "", Map.of(Summand.CORE_HOURS, 1620));
    Capacity capacity = of(BOTH, TODAY, "cpu");

    assertThat(figures(capacity, "allocated_core_percent", "idle_energy_kwh")).containsOnlyNulls();
    assertThat(capacity.text().lines().get("Cores")).startsWith("share unknown");
    assertThat(capacity.months(UsageKey.PARTITION).elements().getFirst().at("core_hours"))
        .isEqualTo(Json.Word.NULL);
  }

  @Test
  void theIdleCoresBesideAJobWithRaplAreNotCountedAgain() {
    add(
        "cpu",
        "",
        Map.of(
            Summand.CORE_HOURS, 80,
            Summand.RAPL_CORE_HOURS, 80,
            Summand.RAPL_NODE_HOURS, 40,
            Summand.ENERGY_KWH, 5));

    assertThat(of(BOTH, TODAY, "cpu").text().lines())
        .containsEntry("Energy of idle nodes", "at least 600 Wh")
        .containsEntry("Energy in all", "over 5.6 kWh");
  }

  @Test
  void aGpuThatOffersShardsIsNotCountedAsIdle() {
    assertThat(of(BOTH, TODAY).text().lines())
        .containsEntry("Energy of idle nodes", "about 12 kWh");

    Capacity shared = of(BOTH, TODAY.replace("gres/gpu=2", "gres/gpu=2,gres/shard=8"));

    assertThat(shared.text().lines()).containsEntry("Energy of idle nodes", "at least 2 kWh");
    assertThat(shared.notes()).singleElement().asString().contains("offer shards");
  }

  @Test
  void aPartitionSaysThatItHasTodaysNodes() {
    assertThat(of(BOTH, TODAY, "cpu").notes())
        .singleElement()
        .asString()
        .contains("in the partition today");
    assertThat(of(BOTH, TODAY).notes()).isEmpty();
  }

  @Test
  void aSumThatLacksTheEnergyOfGpusSaysSo() {
    add(
        "cpu",
        "h100",
        Map.of(
            Summand.CORE_HOURS,
            80,
            Summand.UNMETERED_CORE_HOURS,
            80,
            Summand.UNMETERED_GPU_HOURS,
            20,
            Summand.ENERGY_KWH,
            5));

    assertThat(of(BOTH, TODAY).text().lines())
        .containsEntry("Energy of jobs", "over 5 kWh, without some GPUs");
    assertThat(tally.total().tableLegend().orElseThrow())
        .contains("lacks the GPUs' own for 20.0 GPU-hours");
  }

  @Test
  void aCardThatWasReplacedKeepsItsModelAndSlicesDoNotShrinkTheWasteOfWholeCards() {
    add(
        "<i>gpu",
        "h100",
        Map.of(
            Summand.CORE_HOURS, 50,
            Summand.GPU_HOURS, 50,
            Summand.CARD_HOURS, 50,
            Summand.SEEN_GPU_HOURS, 50,
            Summand.WASTED_GPU_HOURS, 50));
    add(
        "<i>gpu",
        "1g.10gb",
        Map.of(Summand.CORE_HOURS, 70, Summand.GPU_HOURS, 70, Summand.CARD_HOURS, 10));
    Capacity capacity =
        of(
            "|1|540000|0|cpu=20,gres/gpu=7,gres/gpu:1g.10gb=7|c1,g1\n"
                + "|540000|Unknown|0|cpu=20,gres/gpu=2|c1,g1",
            TODAY);

    assertThat(capacity.months(UsageKey.GPU_MODEL).elements())
        .map(line -> List.of(line.at("gpu_model"), line.at("card_hours").number().orElseThrow()))
        .containsExactly(List.of(Json.of("1g.10gb"), 50.0), List.of(Json.of("h100"), 100.0));
    assertThat(figures(capacity, "wasted_cards")).containsExactly(0.5);
    assertThat(capacity.text().lines().get("GPUs"))
        .contains("of 150 GPU-hours", "a MIG slice counts as its fraction");
    assertThat(capacity.chartsHtml())
        .contains("GPUs of partition &lt;i&gt;gpu", "The measured waste equals 0.50 GPUs.")
        .doesNotContain("<i>");
  }

  @Test
  void anIndexThatBeganAfterAPurgeGivesNoCapacity() {
    rules = "PurgeJobAfter = 1 day";
    add("cpu", "", Map.of(Summand.CORE_HOURS, 1));
    assertThat(of(BOTH, TODAY).notes()).singleElement().asString().contains("purged jobs");

    tally.demand().addOldestStart("lab", 5);

    assertThat(of(BOTH, TODAY).total()).isPresent();
  }

  @Test
  void theQueueHasOnlyTheJobsThatTheControllerKnowsAndMoreNodesCouldStart() {
    recorded = List.of(new PendingJob("cpu", 1, Allocation.parse("cpu=500", 1), 1));
    queue =
        Optional.of(
            ControllerQueue.parse(
                """
                CLUSTER: lab
                7_[1-5:2]|cpu,other|684000|5|9|cpu=2,node=1|Priority|
                8|cpu|1|716400|9|cpu=1|ReqNodeNotAvail, UnavailableNodes:c1|
                9_[1-2%1]|cpu|684000|5|9|cpu=3,gres/gpu=1|JobArrayTaskLimit|
                10|cpu|684000|5|9|cpu=4,gres/gpu=2|QOSMaxGRESPerUser|
                11|cpu|684000|5|9|cpu=5|AssocGrpCpuLimit|
                12|cpu|684000|5|0|cpu=99|launch failed requeued held|
                13|cpu|N/A|5|9|cpu=99|Dependency|
                14|cpu|800000|5|9|cpu=99|QOSGrpGRES|
                """));

    Capacity capacity = of(BOTH, TODAY);

    assertThat(queuedCoreHours(capacity)).isEqualTo(61);
    assertThat(capacity.notes())
        .singleElement()
        .asString()
        .contains("leaves out 4 pending jobs", "150 core-hours and 40.0 GPU-hours");
  }

  @Test
  void withoutTheControllersQueueThatOfAccountingCounts() {
    recorded = List.of(new PendingJob("cpu", 1, Allocation.parse("cpu=5", 1), 1));

    Capacity capacity = of(BOTH, TODAY);

    assertThat(queuedCoreHours(capacity)).isEqualTo(500);
    assertThat(capacity.notes()).singleElement().asString().contains("does not show its queue");
  }

  private static double queuedCoreHours(Capacity capacity) {
    return capacity.months(UsageKey.PARTITION).elements().stream()
        .mapToDouble(month -> month.at("queued_core_hours").number().orElseThrow())
        .sum();
  }

  private Capacity of(String events, String today, String... partitions) {
    return Capacity.of(
        SITE,
        new NodeSurvey(
            List.of(
                new ClusterNodes(
                    "lab", NodeEvents.parse(events.lines()), PresentNode.parse(today))),
            new AccountingRules(SlurmSettings.parse(rules)),
            _ -> queue),
        List.of(partitions),
        tally,
        _ -> recorded,
        900_000);
  }

  private void add(String partition, String model, Map<Summand, Integer> sums) {
    tally.add(
        new UsageFact(
            7,
            0,
            "7",
            "name",
            "name",
            1,
            new Membership("lab", "u", "a", partition, "q", model),
            400_000,
            700_000,
            Waste.NONE,
            Totals.ofPeriod(summand -> sums.getOrDefault(summand, 0)),
            QueueWait.UNKNOWN));
  }

  private static List<Double> figures(Capacity capacity, String... keys) {
    Json total = capacity.total().orElseThrow().json().build();
    return Stream.of(keys)
        .map(key -> total.at(key).number().stream().boxed().findAny().orElse(null))
        .toList();
  }
}
