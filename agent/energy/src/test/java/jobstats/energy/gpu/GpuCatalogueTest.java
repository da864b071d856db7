package jobstats.energy.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.config.YamlFile;
import jobstats.core.json.JsonWriter;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GpuCatalogueTest {
  private final GpuCatalogue catalogue = GpuCatalogue.builtIn();

  @Test
  void everyModelIsFoundByItsOwnNames() {
    assertThat(catalogue.all())
        .hasSize(40)
        .allSatisfy(
            model -> {
              assertThat(catalogue.byDeviceName(model.deviceNames().getFirst())).contains(model);
              assertThat(catalogue.byGresType(model.cwName())).contains(model);
            });
  }

  @ParameterizedTest
  @CsvSource({
    "nvidia_a100-sxm4-40gb,a100",
    "a100_80gb,a100l",
    "a100-pcie-80gb,a100l-pcie",
    "a100_3g.20gb,a100",
    "H100_PCIe,h100-pcie",
    "tesla_v100,v100",
    "v100-32g,v100l",
    "rtx_8000,rtx8000",
    "nvidia_h100_80gb_hbm3_1g.10gb,h100",
    "3g.40gb,",
    "gpu,",
    "a10g,",
    "gh200,"
  })
  void findsAGresType(String type, @Nullable String cwName) {
    assertThat(catalogue.byGresType(type).map(GpuModel::cwName))
        .isEqualTo(Optional.ofNullable(cwName));
  }

  @Test
  void aSiteExtendsItAlsoFromClockworksFile(@TempDir Path directory) throws IOException {
    Files.writeString(
        directory.resolve("cw.json"),
        "{\n"
            + "\t\"gpu_infos\": [{\"_id\": 1, \"cw_name\": \"v100l\", \"name\": \"v100\","
            + " \"tflops_fp32\": 14.5}]\n"
            + "}");
    GpuCatalogue site =
        GpuCatalogue.of(
            YamlFile.parse(
                "{file: cw.json, models: [{name: x9, tdp: 90, device_names: [Acme X-9]}]}",
                directory + "/c.yaml"));
    GpuModel v100 = site.byCwName("v100l").orElseThrow();
    assertThat(JsonWriter.compact(v100.spec()))
        .isEqualToIgnoringWhitespace(
            "{'name':'v100','vendor':'nvidia','ram':32,'cuda_cores':5120,'tensor_cores':640,'tflops_fp32':14.5}"
                .replace('\'', '"'));
    assertThat(v100.tdp()).hasValue(300);
    assertThat(site.byDeviceName("ACME X9").orElseThrow().tdp()).hasValue(90);
  }

  @Test
  void onlyATypeThatLeavesItsFormOpenIsAGuess() {
    GpuCatalogue builtIn = GpuCatalogue.builtIn();
    GpuCatalogue corrected =
        GpuCatalogue.of(YamlFile.parse("models: [{cw_name: h100, tdp: 700}]", "c"));

    assertThat(Stream.of("h100", "a100_80gb", "a100_3g.20gb").map(builtIn::guess))
        .map(guess -> guess.orElseThrow().words())
        .containsExactly(
            "h100 is a guess between 350 and 700 W",
            "a100_80gb is a guess between 300 and 400 W",
            "a100_3g.20gb is a guess between 250 and 400 W");
    assertThat(Stream.of("h100_pcie", "h100_sxm", "nvidia_h100_80gb_hbm3", "l40s", "unheard"))
        .allMatch(type -> builtIn.guess(type).isEmpty());
    assertThat(corrected.guess("h100")).isEmpty();
  }

  @Test
  void aBoardOfTwoDevicesHasHalfItsMemoryInEach() {
    assertThat(Stream.of("k80", "mi250x", "t4"))
        .map(type -> DeviceFigures.gigabytes(GpuCatalogue.builtIn().byGresType(type).orElseThrow()))
        .containsExactly(12.0, 64.0, 16.0);
  }
}
