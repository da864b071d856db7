package jobstats.core.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AllocationTest {
  @Test
  void readsSacctsList() {
    assertThat(Allocation.parse("billing=9,cpu=8,gres/gpu:a100=2,gres/gpu=2,mem=1.50G,node=2", 1))
        .isEqualTo(
            new Allocation(2, 8, OptionalDouble.of(1_610_612_736), 2, Map.of("a100", 2), false));
    assertThat(Allocation.parse("", 3))
        .isEqualTo(new Allocation(3, 0, OptionalDouble.empty(), 0, Map.of(), false));
  }

  @Test
  void countsEachGpuOnce() {
    Map.of(
            "gres/gpu:a100=2",
            2,
            "gres/gpu:1g.35gb=1,gres/gpu:a100=2",
            3,
            "gres/gpu=4,gres/gpu:a100=1",
            4,
            "gres/gpumem=4G,gres/gpuutil=90",
            0)
        .forEach(
            (tres, gpus) -> assertThat(Allocation.parse(tres, 1).gpus()).as(tres).isEqualTo(gpus));
  }

  @Test
  void aShareUsesAGpuWithoutHavingOne() {
    assertThat(
            Stream.of("gres/shard=40", "gres/mps=100", "gres/shard:a100=1")
                .map(tres -> Allocation.parse(tres, 1)))
        .allMatch(a -> a.usesGpu() && a.gpus() == 0);
  }

  @Test
  void readsTheJobTablesListBySiteIds() {
    Map<String, String> names = Map.of("1", "cpu", "2", "mem", "1002", "gres/gpu");
    assertThat(
            Allocation.parse(
                "1=4,2=100,3=18446744073709551614,1002=1", 1, id -> names.getOrDefault(id, "")))
        .isEqualTo(new Allocation(1, 4, OptionalDouble.of(104_857_600), 1, Map.of(), false));
    assertThat(Allocation.parse("mem=18446744073709551614", 1).memory()).isEmpty();
  }
}
