package jobstats.node.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import jobstats.core.slurm.SlurmSettings;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueuedAttemptTest {
  private static QueuedAttempt attempt(String nodes, String perNode, String allocated) {
    return QueuedAttempt.parse(
            "8|7_1|RUNNING|1000|5|n9|N/A|cpu=1|\n7|7_2|RUNNING|1000|5|%s|%s|%s|\n"
                .formatted(nodes, perNode, allocated),
            "7")
        .orElseThrow();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "n[1-2]; gres:gpu:2; gres/gpu=4; 2",
        "n[1-2]; gres/gpu:a100:3; gres/gpu=6; 3",
        "n[1-2]; gres/gpu=2,gres/nic=4; gres/gpu=4; 2",
        "n[1-2]; gres/gpu:1g.10gb; gres/gpu=2; 1",
        "n[1-2]; gres/gpumem:4; cpu=2; 0",
        "n[1-2]; N/A; gres/gpu=5; 0",
        "n1; gres:gpu:1; cpu=64,gres/gpu=4,gres/gpu:a100=2; 4"
      })
  void knowsHowManyGpusEachNodeHasAtLeast(
      String nodes, String perNode, String allocated, int least) {
    assertThat(attempt(nodes, perNode, allocated).leastGpus()).isEqualTo(least);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "gpu; cpu,gres/gpu; cpu=2; true",
        "gpu; cpu,gres/gpu; cpu=2,gres/gpu=1; false",
        "gpu; cpu,gres/gpu:a100; cpu=2; false",
        "gpu,shard; cpu,gres/gpu; cpu=2; false"
      })
  void itsTresProveNoGpuOnlyWhereSlurmCountsThem(
      String types, String tracked, String allocated, boolean none) {
    SlurmSettings settings =
        SlurmSettings.parse("GresTypes = " + types + "\nAccountingStorageTRES = " + tracked);

    assertThat(attempt("n1", "N/A", allocated).hasNoGpu(settings)).isEqualTo(none);
  }

  @Test
  void eachOfFiveHundredNodesHasATurnOfItsOwn() {
    QueuedAttempt wide = attempt("g[001-500]", "N/A", "cpu=500");

    assertThat(wide.label()).isEqualTo("7_2");
    assertThat(wide.nodes().stream().map(wide::rankOf))
        .isEqualTo(IntStream.range(0, 500).boxed().toList());
  }

  @Property(seed = "25", tries = 200)
  void anyCountPerNodeComesBack(@ForAll @IntRange(min = 1, max = 64) int count, @ForAll long seed) {
    Random random = new Random(seed);
    String type = List.of("", ":a100", ":2080", ":3g.40gb").get(random.nextInt(4));
    String perNode =
        (random.nextBoolean() ? "gres:gpu" : "gres/gpu")
            + type
            + (random.nextBoolean() ? ":" : "=")
            + count;

    assertThat(attempt("n[1-2]", perNode, "cpu=2").leastGpus()).isEqualTo(count);
  }
}
