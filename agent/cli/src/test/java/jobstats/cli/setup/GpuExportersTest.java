package jobstats.cli.setup;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import jobstats.energy.gpu.Inventory;
import org.junit.jupiter.api.Test;

class GpuExportersTest {
  @Test
  void slurmsTypesTellTheMake() {
    assertThat(of("(null)")).isEmpty();
    assertThat(of("gpu:a100:4,gpu:nvidia_h100_1g.10gb:7")).containsExactly("nvidia");
    assertThat(of("gpu:mi250x:8,gpu:gfx90a:1")).containsExactly("amd");
    assertThat(of("gpu:4")).containsExactly("nvidia", "amd");
    assertThat(of("gpu:pvc:4")).isEmpty();
  }

  private static List<String> of(String gres) {
    return GpuExporters.of(Inventory.parse("NodeName=n1 Gres=" + gres).nodes());
  }
}
