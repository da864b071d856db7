package jobstats.energy.footprint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import jobstats.core.config.Decimal;
import jobstats.energy.gpu.GpuCatalogue;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ModelFileTest {
  private static final String MODEL =
      """
      start: 2025-01-01T00:00Z
      server: {type: On_Premise, gpu: h100, lifespan: 5y}
      job: {request_duration: 2.5 h, ram_needed: 1.5GiB}
      usage_patterns:
        - name: night shift
          carbon_intensity: 85 g/kWh
          hourly_starts: [2, 0, 1.5]
          steps:
            - {name: train, duration: 20m}
      """;

  @TempDir Path directory;

  private Model parse(String text) {
    return ModelFile.parse(text, directory.resolve("m.yaml").toString(), GpuCatalogue::builtIn);
  }

  private double[] fromCsv(String csv) throws IOException {
    Files.writeString(directory.resolve("s.csv"), csv);
    return parse(MODEL.replace("[2, 0, 1.5]", "s.csv")).patterns().getFirst().hourlyStarts();
  }

  @Test
  void aBoardOfTwoGpusGivesEachHalfItsMemory() {
    assertThat(parse(MODEL.replace("h100", "k80")).server().ramBytes()).isEqualTo(12e9);
    assertThat(parse(MODEL.replace("h100", "mi250x")).server().ramBytes()).isEqualTo(64e9);
  }

  @Test
  void takesUnitsDefaultsAndACatalogueGpu() {
    Model model = parse(MODEL);
    assertThat(model.server())
        .isEqualTo(
            new Server(
                Server.Type.ON_PREMISE,
                4,
                700,
                50,
                80e9,
                150,
                2500,
                Duration.ofHours(5 * 8766),
                1.2,
                400));
    assertThat(model.job())
        .isEqualTo(new Model.Request(Duration.ofMinutes(150), 1, 1.5 * (1 << 30), 150e3, 100e3));
    assertThat(model.patterns().getFirst().steps())
        .containsExactly(new Model.Step("train", Duration.ofMinutes(20), 1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1.5GiB|15kg|:3: job.ram_needed must be a size",
        "1.5GiB|15|job.ram_needed must be a size",
        "1.5GiB|-1MB|job.ram_needed must be 0 or more",
        "2.5 h|-1s|job.request_duration must be a length of time",
        "2.5 h|0s|job.request_duration must be longer than 0",
        "0, 1.5|-3|usage_patterns[1].hourly_starts[2] must be a number from 0",
        "85 g/kWh|85 W|usage_patterns[1].carbon_intensity must be an intensity",
        "h100|h1000|server.gpu is not in the GPU catalogue. Did you mean h100?",
        "- {name: train, duration: 20m}|[{name: a, duration: 1s}, {name: a, duration:"
            + " 2s}]|steps[2].name is \"a\" for the second time",
        "2025-01-01T00:00Z|soon|:1: start is wrong",
      })
  void anErrorGivesTheKey(String good, String bad, String message) {
    assertThatThrownBy(() -> parse(MODEL.replace(good, bad))).hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2\n0\n1.5\n",
        "\ufeff2\r\n\r\n0\r\n1,5",
        "2,0,1.5",
        "2;0;1,5;",
        "Starts\n2\n0\n1.5",
        "hour,starts\n1,2\n3,1.5\n",
        "My title\n\nTime;Night shift;Day shift\n01.01.2025 02:00;1,5;9\n01.01.2025 00:00;2;9\n",
      })
  void aCsvReadsTheSameHoweverItWasSaved(String csv) throws IOException {
    assertThat(fromCsv(csv)).containsExactly(2, 0, 1.5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"#N/A", "#DIV/0!", "#NAME?", "#NV", "#WERT!", "\"\""})
  void aMissingValueNeverShiftsTheLaterHours(String cell) {
    for (String heading : List.of("", "starts\n")) {
      assertThatThrownBy(() -> fromCsv(heading + "1\n" + cell + "\n2\n"))
          .hasMessageContaining("s.csv:")
          .hasMessageContaining("a number");
    }
  }

  @Test
  void datesAndHoursMayBeApart() throws IOException {
    assertThat(fromCsv("date,hour,starts\n# Planned\n2025-01-01,0,2\n2025-01-01,2,1.5\n"))
        .containsExactly(2, 0, 1.5);
  }

  @Test
  void aCsvThatIsAmbiguousOrWrongGetsAMessage() {
    assertThatThrownBy(() -> fromCsv("0,5\n1,5\n"))
        .hasMessageContaining("two columns, or decimal commas");
    assertThatThrownBy(() -> fromCsv("starts\n1\n-2\n"))
        .hasMessageContainingAll("hourly_starts", "s.csv:3");
    assertThatThrownBy(() -> fromCsv("time,starts\n2025-01-01 00:30,1\n"))
        .hasMessageContaining("not one of the hours");
  }

  @Property(seed = "9", tries = 20)
  void aLongListIsReadLikeAShortOneAndKeepsLineNumbers(@ForAll long seed) {
    double[] starts =
        new Random(seed).ints(1500, 0, 100_000).mapToDouble(n -> n / 1000.0).toArray();
    String text =
        MODEL.replace(
            "2, 0, 1.5",
            Arrays.stream(starts)
                .mapToObj(Decimal::plain)
                .collect(Collectors.joining(",\n      ")));
    assertThat(
            ModelFile.parse(text, "m.yaml", GpuCatalogue::builtIn)
                .patterns()
                .getFirst()
                .hourlyStarts())
        .containsExactly(starts);
    assertThatThrownBy(
            () -> ModelFile.parse(text.replace("20m", "20kg"), "m.yaml", GpuCatalogue::builtIn))
        .hasMessageStartingWith("m.yaml:1508:");
  }

  @Test
  void aListMayMixPlainNumbersWithOthersAndPassTheLimitOfOtherYaml() {
    String mixed = "1, 2, 3e1, '4', 5 , 6, # seven, 7,\n 8.5, 9,";
    String text = MODEL.replace("2, 0, 1.5", mixed + "1,".repeat(2_000_000));

    assertThat(
            ModelFile.parse(text, "m.yaml", GpuCatalogue::builtIn)
                .patterns()
                .getFirst()
                .hourlyStarts())
        .hasSize(2_000_008)
        .startsWith(1, 2, 30, 4, 5, 6, 8.5, 9, 1);
    assertThatThrownBy(
            () ->
                ModelFile.parse(
                    MODEL.replace("2, 0, 1.5", "1, 2,\n 3, -4, 5"),
                    "m.yaml",
                    GpuCatalogue::builtIn))
        .hasMessageContainingAll("hourly_starts[4] must be a number from 0", "\"-4\"");
  }

  @Test
  void aLongListMayStandInAMappingOnOneLine() {
    String text =
        "start: 2025-01-01\nusage_patterns: [{name: a, Hourly-Starts: [%s3], steps: [{name: s, duration: 1h}]}]"
            .formatted("2, ".repeat(2_000_000));

    assertThat(
            ModelFile.parse(text, "m.yaml", GpuCatalogue::builtIn)
                .patterns()
                .getFirst()
                .hourlyStarts())
        .hasSize(2_000_001)
        .endsWith(2, 3);
  }
}
