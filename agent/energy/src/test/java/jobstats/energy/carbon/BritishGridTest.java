package jobstats.energy.carbon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import jobstats.core.config.YamlFile;
import jobstats.core.fault.Log;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BritishGridTest {
  private static final long NOON = Instant.parse("2025-01-01T12:00:00Z").getEpochSecond();
  private static final long DAY = 86_400;
  private static final String HALF_HOUR = "'from':'2025-01-01T12:00Z','to':'2025-01-01T12:30Z'";

  @TempDir Path directory;
  @AutoClose private final PretendApi api = new PretendApi();
  private final ByteArrayOutputStream log = new ByteArrayOutputStream();
  private long now = NOON + 100 * DAY;

  BritishGridTest() throws IOException {}

  private Carbon carbon(String place) {
    String yaml = "uk: {url: '%s', cache_dir: cache, %s}".formatted(api.url(), place);
    return Carbon.of(
            YamlFile.parse(yaml, directory + "/c.yaml"),
            Log.to(new PrintStream(log, true, StandardCharsets.UTF_8), "test"),
            () -> Instant.ofEpochSecond(now))
        .orElseThrow();
  }

  @ParameterizedTest
  @CsvSource({
    "postcode: rg41 5ab,/postcode/RG41",
    "postcode: SW1A,/postcode/SW1A",
    "region: 13,/regionid/13",
    "nation: Wales,/regionid/17",
    "nation: gb,T23:30Z"
  })
  void givesIntensityAndMixForEachKindOfPlace(String place, String ending) {
    Intensity mean = carbon(place).over(NOON + 29 * 60, NOON + 3600).orElseThrow();
    assertThat(mean.gramsPerKwh()).isCloseTo(293.5, within(0.05));
    assertThat(mean.mix()).isEqualTo(Map.of("gas", 40.0, "wind", 60.0));
    assertThat(api.calls.getFirst()).endsWith(ending);
  }

  @Test
  void splitsLongSpansAndNewYearAndAsksOnlyOnce() {
    Carbon carbon = carbon("region: 1");
    assertThat(carbon.over(NOON - 20 * DAY, NOON + 20 * DAY))
        .map(Intensity::gramsPerKwh)
        .contains(200.0);
    assertThat(carbon.over(NOON, NOON + 60)).isPresent();
    assertThat(carbon("region: 1").over(NOON - 20 * DAY, NOON + 20 * DAY))
        .map(Intensity::gramsPerKwh)
        .contains(200.0);
    assertThat(api.calls).hasSize(4);
  }

  @Test
  void recentFiguresAreAskedForAgainAndOutlastAnOutage() {
    now = NOON + 3600;
    Carbon carbon = carbon("region: 1");
    carbon.prefetch(NOON, NOON + 60);
    now += 1801;
    api.answer(503, "<html>");
    assertThat(carbon.over(NOON, NOON + 60)).isPresent();
    assertThat(api.calls).hasSize(2);
  }

  @Test
  void offlineUsesTheCacheAlone() {
    assertThat(carbon("region: 1").offline().over(NOON, NOON + 60)).isEmpty();
    carbon("region: 1").prefetch(NOON, NOON + 60);
    assertThat(carbon("region: 1").offline().over(NOON, NOON + 60)).isPresent();
    assertThat(carbon("region: 2").offline().over(NOON, NOON + 60)).isEmpty();
    assertThat(api.calls).hasSize(1);
  }

  @Test
  void aDamagedCacheIsFetchedAgain() throws IOException {
    carbon("region: 1").prefetch(NOON, NOON + 60);
    try (Stream<Path> files = Files.walk(directory)) {
      Files.writeString(files.filter(Files::isRegularFile).findFirst().orElseThrow(), "{");
    }
    assertThat(carbon("region: 1").over(NOON, NOON + 60)).isPresent();
    assertThat(api.calls).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({"55,55", "null,70", "0,70"})
  void prefersAnActualFigureThatIsReal(String actual, double expected) {
    api.answer(
        200, "{'data':[{" + HALF_HOUR + ",'intensity':{'forecast':70,'actual':" + actual + "}}]}");
    assertThat(carbon("").over(NOON, NOON + 1800)).contains(new Intensity(expected, Map.of()));
  }

  @Test
  void takesARegionInsideAnArray() {
    api.answer(
        200, "{'data':[{'regionid':1,'data':[{" + HALF_HOUR + ",'intensity':{'forecast':0}}]}]}");
    assertThat(carbon("region: 1").over(NOON, NOON + 1800))
        .map(Intensity::gramsPerKwh)
        .contains(0.0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "200|{'data':[]}|\"\"",
        "200|null|\"\"",
        "200|{'error':{'message':'bad path'}}|bad path",
        "400|{'error':{'message':'no such postcode'}}|no such postcode",
        "502|<html>|HTTP 502",
        "200|{'data':[|its answer"
      })
  void noDataAndFaultsAreUnknownAndNotAskedForAtEveryJob(int status, String body, String warning) {
    api.answer(status, body);
    Carbon carbon = carbon("postcode: ZZ9");
    assertThat(carbon.over(NOON, NOON + 60)).isEmpty();
    assertThat(carbon.over(NOON + 60, NOON + 120)).isEmpty();
    assertThat(api.calls).hasSize(1);
    assertThat(log.toString(StandardCharsets.UTF_8))
        .contains(warning)
        .hasLineCount(warning.isEmpty() ? 0 : 1);
  }

  @Test
  void forecastsFromThePresentHalfHour() {
    assertThat(carbon("postcode: RG41").forecast(NOON + 600))
        .hasSize(96)
        .first()
        .extracting(Period::start)
        .isEqualTo(NOON);
    assertThat(api.calls)
        .containsExactly("/regional/intensity/2025-01-01T12:01Z/fw48h/postcode/RG41");
  }
}
