package jobstats.node.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeStatusTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "idle+drain|gpu:4|gpu:0|; true; true; []",
        "down+drain+not_responding|(null)|(null)|; true; false; []",
        "mixed+drain|gpu:4|gpu:2|; false; true; []",
        "idle+completing+drain|gpu:4|gpu:0|; false; true; []",
        "allocated|nic:1,gpu:2|nic:0,gpu:2|; false; true; [0, 1]",
        "mixed|gpu:a100:2(S:0),gpu:v100:2|gpu:a100:1(IDX:1),gpu:v100:2(IDX:2-3)|; false; true; [1,"
            + " 2, 3]"
      })
  void readsSinfosLine(String line, boolean drained, boolean hasGpus, String used) {
    NodeStatus status = NodeStatus.parse(line, "n1");

    assertThat(status.drained()).isEqualTo(drained);
    assertThat(status.hasGpus()).isEqualTo(hasGpus);
    assertThat(new TreeSet<>(status.usedGpus())).hasToString(used);
  }

  @Test
  void anUnknownNodeNamesTheOption() {
    assertThatThrownBy(() -> NodeStatus.parse("", "n1")).hasMessageContaining("--node-name");
  }
}
