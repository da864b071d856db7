package jobstats.energy.footprint;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jobstats.core.config.YamlFile;
import jobstats.core.fault.Failure;
import jobstats.core.file.TextFile;
import jobstats.energy.gpu.GpuCatalogue;

/** A model and its file of starts give a finite footprint, or are refused with the file's name. */
public final class ModelFuzz {
  private static final Path DIRECTORY = Path.of(System.getProperty("java.io.tmpdir"));

  private ModelFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {

    // The model, an empty line, and starts.csv.
    String[] files = TextFile.decode(input).split("\n\n", 2);
    Files.writeString(DIRECTORY.resolve("starts.csv"), files[files.length - 1]);
    String source = DIRECTORY.resolve("m.yaml").toString();
    Model model;
    try {
      // Another name would have the fuzzer open whatever file it dreams up.
      if (!YamlFile.parse(files[0], source).get("usage_patterns").items().stream()
          .map(pattern -> pattern.get("hourly_starts"))
          .allMatch(starts -> starts.isList() || starts.text().equals("starts.csv"))) {
        return;
      }
      model = ModelFile.parse(files[0], source, GpuCatalogue::builtIn);
    } catch (Failure e) {
      assertThat(e.getMessage()).contains("m.yaml");
      return;
    }
    Calculation.Impact impact = new Calculation(model).impact();
    assertThat(impact.totalEnergyKwh() + impact.totalUsageKg() + impact.totalFabricationKg())
        .isFinite()
        .isGreaterThanOrEqualTo(-0.0);
  }
}
