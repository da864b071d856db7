package jobstats.cli.gpus;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import jobstats.energy.gpu.GpuCatalogue;
import jobstats.energy.gpu.Inventory;
import jobstats.energy.gpu.Node;
import org.junit.jupiter.api.Test;

class GpusCommandTest {
  @Test
  void listsNodesAndTotals() {
    Inventory inventory =
        Inventory.parse(
            """
            NodeName=a AvailableFeatures=32gb Gres=gpu:v100:8(S:0-1)
            NodeName=b Gres=gpu:v100l:2,gpu:a100_3g.20gb:4(S:1,3)
            """);
    assertThat(GpusCommand.text(inventory.nodes(), GpuCatalogue.builtIn()))
        .isEqualTo(
            """
            node  cw_name       name          number  associated_sockets
            a     v100l         v100          8       0-1
            b     v100l         v100l         2       -
            b     a100_3g.20gb  a100_3g.20gb  4       1,3

            cw_name       nodes  number  ram_gb  tdp_w
            a100_3g.20gb  1      4       20      -
            v100l         2      10      32      300
            Total         2      14\
            """);
  }

  @Test
  void aBoardWithTwoDevicesHasTheMemoryOfOneButKeepsItsSpec() {
    List<Node> nodes = Inventory.parse("NodeName=a Gres=gpu:k80:4,gpu:mi250x:8").nodes();

    assertThat(GpusCommand.text(nodes, GpuCatalogue.builtIn()))
        .containsPattern("k80 +1 +4 +12 +150")
        .containsPattern("mi250x +1 +8 +64 +250");
    assertThat(GpusCommand.json(nodes, GpuCatalogue.builtIn()).at("totals").elements())
        .map(total -> total.at("spec").at("ram").number().orElseThrow())
        .containsExactly(24.0, 128.0);
  }
}
