package jobstats.insight.capacity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Optional;
import jobstats.energy.footprint.ClusterFootprint;
import jobstats.energy.footprint.Fleet;
import jobstats.energy.footprint.Group;
import jobstats.energy.footprint.Server;
import org.junit.jupiter.api.Test;

/** The period is the 100 hours from second 360,000 to 720,000, and no job ran in it. */
class FootprintNodesTest {
  private static final String TODAY =
      """
      NodeName=c1 CPUTot=10 CfgTRES=cpu=10
      NodeName=g1 CPUTot=10 Gres=gpu:h100:2 CfgTRES=cpu=10,gres/gpu=2
      NodeName=g2 CPUTot=10 Gres=gpu:h100:8 CfgTRES=cpu=10,gres/gpu=8
      """;
  private static final String ALL = "|1|Unknown|0|cpu=30,gres/gpu=10|c1,g[1-2]\n";

  @Test
  void aNodeCountsFromWhenItCame() {
    ClusterFootprint footprint =
        of(
            """
            |1|630000|0|cpu=20,gres/gpu=2|c1,g1
            |630000|Unknown|0|cpu=30,gres/gpu=10|c1,g[1-2]
            """,
            720_000);

    assertIdle(footprint, 125, 400, 400);
    assertThat(List.of(footprint.gpus().getMin(), footprint.gpus().getMax()))
        .containsExactly(2, 10);
  }

  @Test
  void gpusThatHaveLeftCountFourToANode() {
    assertIdle(of("|1|Unknown|0|cpu=40,gres/gpu=10|c1,g1,x[1-2]", 720_000), 300, 1000, 1000);
  }

  @Test
  void aNodeThatIsDownOrAsleepDrawsNothingAndKeepsItsEmbodiedCarbon() {
    String outages =
        """
        g1|360000|396000|1|cpu=10,gres/gpu=2|
        g2|360000|540000|4098|cpu=10,gres/gpu=8|
        """;
    assertIdle(of(ALL + outages, 720_000), 200, 1000, 580);
  }

  @Test
  void aFutureNodeWasNotThere() {
    assertIdle(of(ALL + "g2|1|540000|6|cpu=10,gres/gpu=8|", 720_000), 150, 600, 600);
  }

  @Test
  void withoutEventsTodaysNodesStandInForEveryHourOfALongPeriod() {
    assertIdle(of("", 360_000 + 9000 * 3600), 18_000, 90_000, 90_000);
  }

  private static void assertIdle(
      ClusterFootprint footprint, double nodeHours, double cardHours, double poweredHours) {
    Group idle = footprint.idle();
    assertThat(idle.total(Group.Measure.CARD_HOURS)).isCloseTo(cardHours, within(1e-6));
    assertThat(idle.total(Group.Measure.ENERGY_KWH))
        .isCloseTo(poweredHours * 0.05 * 1.2, within(1e-6));
    assertThat(idle.total(Group.Measure.FABRICATION_KG))
        .isCloseTo((nodeHours * 2500 + cardHours * 150) / (6 * 8766), within(1e-6));
  }

  private static ClusterFootprint of(String events, long end) {
    ClusterNodes nodes =
        new ClusterNodes("lab", NodeEvents.parse(events.lines()), PresentNode.parse(TODAY));
    ClusterFootprint footprint =
        new ClusterFootprint(
            Fleet.of(Server.DEFAULT, nodes.nodes(List.of())), 360_000, end, Optional.empty());
    FootprintNodes.add(footprint, nodes, Long.MAX_VALUE);
    return footprint;
  }
}
