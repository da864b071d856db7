package jobstats.energy.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Optional;
import jobstats.core.config.YamlFile;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CpuProfilesTest {
  private static CpuProfiles profiles(String yaml) {
    return CpuProfiles.of(YamlFile.parse(yaml, "c.yaml"));
  }

  @Test
  void halfOfA96CorePartForTwoHours() {
    assertThat(CpuCatalogue.find("AMD EPYC 9654").orElseThrow().kwh(48, 7200)).isEqualTo(0.36);
  }

  @ParameterizedTest
  @CsvSource({
    "AMD EPYC 7742 64-Core Processor,AMD EPYC 7742",
    "epyc_9654,AMD EPYC 9654",
    "Intel(R) Xeon(R) Gold 6248R CPU @ 3.00GHz,Intel Xeon Gold 6248R",
    "Intel(R) Xeon(R) CPU E5-2680 v4 @ 2.40GHz,Intel Xeon E5-2680 v4",
    "AMD EPYC 965,"
  })
  void knowsCpusByName(String spelling, @Nullable String name) {
    assertThat(CpuCatalogue.find(spelling).map(CpuProfile::name))
        .isEqualTo(Optional.ofNullable(name));
  }

  @Test
  void theFirstProfileWhoseNodesMatchCounts() {
    CpuProfiles profiles =
        profiles(
            "[{name: Own, cores: 8, tdp: 80, nodes: 'n[1-2]'}, {name: AMD EPYC 9654, tdp: 320}]");
    assertThat(profiles.forNode("n2"))
        .contains(new CpuProfile("Own", 8, 80))
        .isEqualTo(profiles.named("OWN"));
    assertThat(profiles.forNode("n3")).contains(new CpuProfile("AMD EPYC 9654", 96, 320));
    assertThatThrownBy(() -> profiles("[{name: Own}]")).hasMessageContaining("needs cores and tdp");
  }
}
