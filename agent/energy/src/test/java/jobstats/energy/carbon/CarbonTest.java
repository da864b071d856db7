package jobstats.energy.carbon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import jobstats.core.config.YamlFile;
import jobstats.core.fault.Log;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CarbonTest {
  private static final long NOON = Instant.parse("2025-01-01T12:00:00Z").getEpochSecond();

  @TempDir Path directory;

  private Carbon carbon(String yaml) {
    return Carbon.of(
            YamlFile.parse(yaml, directory + "/c.yaml"),
            Log.to(System.err, "test"),
            InstantSource.system())
        .orElseThrow();
  }

  private Carbon csv(String text) throws IOException {
    Files.writeString(directory.resolve("grid.csv"), text);
    return carbon("csv: grid.csv");
  }

  @Test
  void aFixedIntensityHoldsAlways() {
    assertThat(carbon("intensity: 200").over(0, 7200).orElseThrow().grams(0.36)).isEqualTo(72);
  }

  @Test
  void weighsByOverlap() throws IOException {
    Intensity mean =
        csv("time,intensity,wind %\n2025-01-01 12:00,100,62\n2025-01-01 12:30,300,31\n")
            .over(NOON + 29 * 60, NOON + 3600)
            .orElseThrow();
    assertThat(mean.gramsPerKwh()).isCloseTo(293.5, within(0.05));
    assertThat(mean.mix()).isEqualTo(Map.of("wind", 32.0));
  }

  @Test
  void weighsByPower() throws IOException {
    Carbon carbon = csv("time,intensity\n2025-01-01 12:00,100\n2025-01-01 13:00,300\n");
    assertThat(
            carbon.over(
                List.of(new Load(NOON, NOON + 3600, 300), new Load(NOON + 3600, NOON + 7200, 100))))
        .map(Intensity::gramsPerKwh)
        .contains(150.0);
    assertThat(carbon.over(List.of(new Load(NOON, NOON + 7200, 0))))
        .map(Intensity::gramsPerKwh)
        .contains(200.0);
    assertThat(carbon.over(List.of(new Load(NOON, NOON + 7201, 5)))).isEmpty();
  }

  @Test
  void aGapIsUnknown() throws IOException {
    Carbon carbon =
        csv("time,intensity\n2025-01-01 12:00,100\n2025-01-01 13:00,\n2025-01-01 14:00,0\n");
    assertThat(carbon.over(NOON, NOON + 3 * 3600)).isEmpty();
    assertThat(
            LongStream.range(-1, 4)
                .mapToObj(hour -> carbon.over(NOON + 3600 * hour, NOON + 3600 * (hour + 1)))
                .map(hour -> hour.map(Intensity::gramsPerKwh).orElse(-1.0)))
        .containsExactly(-1.0, 100.0, -1.0, 0.0, -1.0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Life cycle", "LCA"})
  void takesTheLifeCycleColumnOfElectricityMaps(String word) throws IOException {
    Carbon carbon =
        csv(
            "\ufeffDatetime (UTC),Country,Zone id,Carbon intensity gCO₂eq/kWh (direct),Carbon"
                + " Intensity gCO₂eq/kWh ("
                + word
                + ")\r\n2025-01-01 12:00:00,France,FR,9.5,21.25\r\n");
    assertThat(carbon.over(NOON, NOON)).map(Intensity::gramsPerKwh).contains(21.25);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "kgCO2e/kWh|0.25",
        "Carbon intensity (kg CO₂eq/kWh)|0.25",
        "intensity_kg_per_kwh|0.25",
        "intensity [kgCO2e / MWh]|250",
        "tCO2/MWh|0.25",
        "intensity (tonnes of CO2 per GWh)|250",
        "intensity lbs/MWh|551.1557",
        "intensity gCO2e/MJ|69.44444",
        "carbon_intensity_gco2_kwh|250",
        "intensity kg kWh-1|0.25",
        "gCO2eq/kWh|250",
        "Intensity (direct/LCA)|250"
      })
  void convertsTheUsualUnits(String heading, String value) throws IOException {
    assertThat(
            csv("time," + heading + "\n2025-01-01 12:00," + value)
                .over(NOON, NOON)
                .orElseThrow()
                .gramsPerKwh())
        .isCloseTo(250, within(1e-3));
  }

  @Test
  void aRowOfUnitsCountsToo() throws IOException {
    assertThat(csv("time,intensity\nUTC,kg/kWh\n2025-01-01 12:00,0.25").over(NOON, NOON))
        .map(Intensity::gramsPerKwh)
        .contains(250.0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "intensity (oz/kWh)",
        "intensity kg/MMBtu",
        "intensity (kg)",
        "intensity %",
        "intensity tons/MWh"
      })
  void refusesOtherUnits(String heading) throws IOException {
    Carbon carbon = csv("time," + heading + "\n2025-01-01 12:00,1");

    assertThatThrownBy(() -> carbon.over(NOON, NOON))
        .hasMessageContainingAll("the unit of", heading);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "date,time,intensity\n2025-01-01,11:00,1\n2025-01-01,12:00,250",
        "Time (UTC);Date;Intensity\n11:00:00;01.01.2025;1\n12:00:00;01.01.2025;250",
        "date,start time,intensity\n1/1/2025,11:00 AM,1\n1/1/2025,12:00 PM,250",
        "date,hour,intensity\n2025-01-01,0,1\n2025-01-01,12,250",
        "date,hour,intensity\n2025-01-01,13,250\n2025-01-01,24,1"
      })
  void readsDatesAndTimesFromTwoColumns(String text) throws IOException {
    assertThat(csv(text).over(NOON, NOON + 60)).map(Intensity::gramsPerKwh).contains(250.0);
  }

  @Test
  void refusesWhatItCannotTrust() throws IOException {
    Carbon twoZones = csv("time,intensity\n2025-01-01 12:00,100\n2025-01-01 12:00,50\n");
    assertThatThrownBy(() -> twoZones.over(NOON, NOON + 1))
        .hasMessageContainingAll("grid.csv:3", "two different rows");
    assertThatThrownBy(() -> carbon("intensity: 1\ncsv: x")).hasMessageContaining("exactly one");
    assertThatThrownBy(() -> carbon("uk: {postcode: RG41/x}"))
        .hasMessageContaining("uk.postcode must be a postcode");
  }

  @Test
  void theGreenestStartCountsTheWholeRun() {
    List<Period> forecast = new ArrayList<>();
    for (int grams : new int[] {300, 300, 50, 400, 100, 100, 300, 10, 10, 10}) {
      forecast.add(
          new Period(
              forecast.size() * 3600L,
              (forecast.size() + 1) * 3600L,
              new Intensity(grams, Map.of())));
    }
    assertThat(GreenestStart.of(forecast, 0, Duration.ofHours(5), Duration.ofHours(2)))
        .contains(new GreenestStart(4 * 3600, 300, 100));
    assertThat(GreenestStart.of(forecast, 0, Duration.ofHours(5), Duration.ofHours(1)))
        .contains(new GreenestStart(2 * 3600, 300, 50));
    assertThat(GreenestStart.of(forecast, 7 * 3600, Duration.ofHours(1), Duration.ofDays(9)))
        .contains(new GreenestStart(7 * 3600, 10, 10));
    assertThat(GreenestStart.of(List.of(), 0, Duration.ofHours(5), Duration.ofHours(1))).isEmpty();
  }
}
