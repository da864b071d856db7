package jobstats.node.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class DeviceListTest {
  @Test
  void keepsSlurmdsOrderAndTakesSeveralFilesOfOneDeviceTogether() {
    DeviceList list =
        DeviceList.parse(
            """
            slurmd: gpu/nvml: 4 GPU system device(s) detected
            slurmd: Gres Name=gpu Type=a100 Count=2 Index=0 ID=7696487 File=/dev/nvidia[3-4] (null)
            slurmd: Gres Name=shard Type=(null) Count=8 Index=0 ID=1 File=/dev/nvidia0 Links=(null)
            [2026-01-01T00:00:00] Gres Name=gpu Type=1g.10gb Count=1 Index=67 ID=7696487 File=/dev/nvidia0,/dev/nvidia-caps/nvidia-cap[66-67] Cores=0-1 CoreCnt=2
            slurmd: Gres Name=gpu Type=(null) Count=0 ID=7696487 Links=(null)
            """);

    assertThat(list.files())
        .containsExactly(
            List.of("/dev/nvidia3"),
            List.of("/dev/nvidia4"),
            List.of(
                "/dev/nvidia0", "/dev/nvidia-caps/nvidia-cap66", "/dev/nvidia-caps/nvidia-cap67"));
  }

  @Test
  void gpusWithoutFilesLeaveNoList() {
    assertThatThrownBy(
            () -> DeviceList.parse("Gres Name=gpu Type=(null) Count=2 ID=7696487 Links=(null)"))
        .hasMessageContaining("File= in gres.conf");
  }

  @Property(seed = "25", tries = 200)
  void theOrderHoldsHoweverTheFilesAreSpreadOverLines(@ForAll long seed) {
    Random random = new Random(seed);
    List<String> files =
        random.ints(0, 64).distinct().limit(8).mapToObj(minor -> "/dev/nvidia" + minor).toList();
    StringBuilder text = new StringBuilder();
    for (int from = 0, to; from < files.size(); from = to) {
      to = random.nextInt(from + 1, files.size() + 1);
      text.append(
          "slurmd: Gres Name=gpu Type=t Count=%d ID=1 File=%s Links=(null)\n"
              .formatted(to - from, String.join(",", files.subList(from, to))));
    }

    assertThat(DeviceList.parse(text.toString()).files())
        .isEqualTo(files.stream().map(List::of).toList());
  }

  @Test
  void theSitesOrderHoldsOnlyForWholeCards() {
    List<List<String>> cards = List.of(List.of("nvidia10"), List.of("nvidia2"));

    assertThat(GpuOrder.PCI.list(cards)).contains(new DeviceList(cards));
    assertThat(GpuOrder.FILE.list(cards)).contains(new DeviceList(cards.reversed()));
    assertThat(GpuOrder.PCI.list(List.of(List.of(), List.of("nvidia0/gi7")))).isEmpty();
  }
}
