package jobstats.insight.nodes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.job.JobState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SuspectSearchTest {
  /** For the costlier months. */
  private static final int SEEDS = Integer.getInteger("nodes.seeds", 2);

  @Test
  void twoSlowNodesOf200AreNamedAndHealthyOnesAreNot() {
    assertFindsOnlyTheSlow(
        20,
        (seed, slow) ->
            month(
                seed,
                month -> {
                  month.slow = slow;
                  month.submissions = 3000;
                  month.mostNoise = 0.15;
                }));
  }

  @Test
  void theSameHoldsWithWildRunsDriftWideJobsAndBrokenScripts() {
    assertFindsOnlyTheSlow(
        SEEDS,
        (seed, slow) ->
            month(
                seed,
                month -> {
                  month.slow = slow;
                  month.heavyTails = true;
                  month.drift = true;
                  month.wideJobs = true;
                  month.brokenScripts = true;
                }));
  }

  @Test
  void theSameHoldsForAMonthFromAQueue() {
    assertFindsOnlyTheSlow(SEEDS, (seed, slow) -> ScheduledMonth.report(seed, 200, slow));
  }

  @Test
  void packedArraysAndOneUsersFavouriteNodeRaiseNoAlarm() {
    NodeReport report =
        month(
            1,
            month -> {
              month.arrays = true;
              month.unevenUse = true;
              month.brokenScripts = true;
            });
    assertThat(report.suspects()).isEmpty();
  }

  @Test
  void oneUserIsNotEnough() {
    NodeReport report =
        month(
            2,
            month -> {
              month.users = 1;
              month.slow = Set.of(9);
            });
    assertThat(report.suspects()).isEmpty();
  }

  @Test
  void theSlowdownAndTheHoursLostAreThoseOfTheRuns() {
    MadeAttempts made = new MadeAttempts();
    for (int run = 0; run < 600; run++) {
      made.add(
          "" + run,
          run % 3,
          0,
          List.of("n" + run % 20),
          run * 4000L,
          run % 20 == 4 ? 5400 : 3600,
          JobState.COMPLETED,
          Optional.empty());
    }
    assertThat(SuspectSearch.of(made.runs, Map.of(), ZoneOffset.UTC).suspects())
        .singleElement()
        .satisfies(
            node -> {
              assertThat(node.reasons())
                  .containsExactly(
                      "30 runs of 3 users took 50% longer than the same workloads elsewhere; 30 of"
                          + " them were slower.");
              assertThat(node.hoursLost()).isCloseTo(15, within(1e-6));
              assertThat(node.coreHoursLost()).isCloseTo(120, within(1e-6));
            });
  }

  @Test
  void aSlowGpuIsToldFromASlowNode() {
    Consumer<MadeNodeMonth> gpus =
        month -> {
          month.gpus = true;
          month.submissions = 24_000;
          month.slow = Set.of(31);
        };
    assertThat(names(month(3, gpus))).containsExactly("n031");
    NodeReport report = month(3, gpus.andThen(month -> month.slowGpu = 2));
    assertThat(names(report)).containsExactly("n031 GPU 2");
    assertThat(report.suspects().getFirst().reasons())
        .anyMatch(one -> one.startsWith("Power or heat"));
  }

  @Test
  void aNodeThatFailsJobsIsNamed() {
    NodeReport report =
        month(
            4,
            month -> {
              month.failing = Set.of(120);
              month.brokenScripts = true;
              month.submissions = 16_000;
            });
    assertThat(names(report)).containsExactly("n120");
    assertThat(report.suspects().getFirst().failedRuns()).isGreaterThan(10);
  }

  @Test
  void aNodeThatBecameSlowLateIsNamedWithTheDays() {
    NodeReport report =
        month(
            5,
            month -> {
              month.slow = Set.of(50);
              month.slowSince = 22 * 86_400;
              month.submissions = 24_000;
            });
    assertThat(names(report)).containsExactly("n050");
    assertThat(report.suspects().getFirst().reasons().getFirst()).contains(" from 2026-06-2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hardware", "feature", "name", "range"})
  void olderNodesAreComparedAmongThemselves(String toldBy) {
    IntPredicate old = node -> toldBy.equals("range") ? node >= 160 : node % 5 == 0;
    IntFunction<String> name =
        node -> (toldBy.equals("name") && old.test(node) ? "o%03d" : "n%03d").formatted(node);
    Map<String, NodeDescription> described = new HashMap<>();
    for (int node = 0; node < MadeNodeMonth.NODES; node++) {
      String age = old.test(node) ? "old" : "new";
      described.put(
          name.apply(node),
          new NodeDescription(
              toldBy.equals("hardware") ? age : "",
              List.of("rack" + node / 20, toldBy.equals("feature") ? age : "x86")));
    }
    NodeReport report =
        month(
            6,
            month -> {
              month.name = name;
              month.described = described;
              month.hardware = node -> old.test(node) ? 1.3 : 1;
              month.slow = Set.of(33, 175);
            });
    assertThat(names(report)).containsExactlyInAnyOrder(name.apply(33), name.apply(175));
    assertThat(report.notes().toString().contains("slower than the rest as a group"))
        .isEqualTo(!toldBy.equals("hardware"));
  }

  @Test
  void manySlowNodesThatNothingSetsApartMayBeOlder() {
    NodeReport report = month(7, month -> month.hardware = node -> node % 20 == 0 ? 1.3 : 1);
    assertThat(report.notes()).anyMatch(note -> note.startsWith("As many as 10 nodes are slow"));
  }

  @Test
  void nodesAreAlikeIfTheirHardwareIs() {
    String line =
        "NodeName=%s CoresPerSocket=%d AvailableFeatures=%s Gres=(null) RealMemory=%d Sockets=2\n";
    Map<String, NodeDescription> nodes =
        NodeDescription.parse(
            line.formatted("a", 32, "ib,rome", 257_000)
                + line.formatted("b", 32, "(null)", 256_900)
                + line.formatted("c", 16, "ib", 257_000));
    assertThat(nodes)
        .extractingByKeys("a", "b")
        .extracting(NodeDescription::features)
        .containsExactly(List.of("ib", "rome"), List.of());
    assertThat(Stream.of("a", "b", "c").map(nodes::get).map(NodeDescription::hardware).distinct())
        .hasSize(2);
  }

  private static void assertFindsOnlyTheSlow(
      int seeds, BiFunction<Long, Set<Integer>, NodeReport> month) {
    int exact = 0;
    int alarms = 0;
    for (long seed = 100; seed < 100 + seeds; seed++) {
      Set<Integer> slow =
          new Random(seed).ints(0, 180).distinct().limit(2).boxed().collect(Collectors.toSet());
      Set<String> expected = slow.stream().map("n%03d"::formatted).collect(Collectors.toSet());
      exact += names(month.apply(seed, slow)).equals(expected) ? 1 : 0;
      alarms += names(month.apply(seed, Set.of())).isEmpty() ? 0 : 1;
    }
    assertThat(exact).isGreaterThanOrEqualTo(seeds - seeds / 20);
    assertThat(alarms).isLessThanOrEqualTo(seeds / 20);
  }

  private static NodeReport month(long seed, Consumer<MadeNodeMonth> changes) {
    MadeNodeMonth month = new MadeNodeMonth(seed);
    changes.accept(month);
    return month.report();
  }

  private static Set<String> names(NodeReport report) {
    return report.suspects().stream().map(one -> one.part().words()).collect(Collectors.toSet());
  }
}
