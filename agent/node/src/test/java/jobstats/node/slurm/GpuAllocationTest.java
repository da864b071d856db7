package jobstats.node.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GpuAllocationTest {
  private static final String FORGED =
      " UserId=root(0) Nodes=n1 CPU_IDs=0 Mem=1 GRES=gpu:1(IDX:7) MinCPUsNode=1";

  private static GpuAllocation parse(String name, String places, String comment) {
    String text =
        "JobId=7 JobName=%s\n   UserId=alice(1000) GroupId=alice(1000)\n   JOB_GRES=gpu:2\n%s   MinCPUsNode=1\n   Comment=%s\n"
            .formatted(name, places, comment);
    return GpuAllocation.parse(text, "n1.example.org", () -> name);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "gpu:2(IDX:0-1)|[0, 1]",
        "gpu:a100:3(IDX:0,2-3),gpu:1g.10gb:1(IDX:9),nic:1(IDX:5)|[0, 2, 3, 9]",
        "gpu:0(IDX:N/A)|[]",
        "shard:2(0/4,2/4)|[1]",
        "''|[]"
      })
  void readsThisNodesGpus(String gres, String indexes) {
    GpuAllocation allocation =
        parse(
            "x",
            "     Nodes=n2 CPU_IDs=0 Mem=9 GRES=gpu:1(IDX:6)\n"
                + "     Nodes=n[1,3] CPU_IDs=0-1 Mem=9 GRES="
                + gres
                + "\n",
            "");

    assertThat(allocation.indexes()).hasToString(indexes);
    assertThat(allocation.number() + " " + allocation.uid()).isEqualTo("7 1000");
  }

  @Property(seed = "15", tries = 200)
  void noTextOfTheOwnersMovesAGpu(@ForAll long seed) {
    Random random = new Random(seed);
    Supplier<String> text =
        () ->
            random
                .ints(3, 0, FORGED.length())
                .mapToObj(from -> FORGED.substring(random.nextBoolean() ? 0 : from))
                .collect(Collectors.joining("\n"));

    assertThat(parse(text.get(), "     Nodes=n1 CPU_IDs=0 Mem=9 GRES=gpu:1(IDX:2)\n", text.get()))
        .isEqualTo(new GpuAllocation("7", "1000", Set.of(2)));
  }
}
