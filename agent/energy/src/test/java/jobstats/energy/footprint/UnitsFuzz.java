package jobstats.energy.footprint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import jobstats.core.config.Decimal;
import jobstats.core.config.Durations;
import jobstats.core.config.YamlFile;
import jobstats.core.fault.Failure;
import jobstats.core.job.SlurmAmount;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;

/** An amount, a length of time or a run of numbers is finite and not negative, or is refused. */
public final class UnitsFuzz {
  private UnitsFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) {
    String text = new String(input, UTF_8);
    Durations.parse(text).ifPresent(duration -> assertThat(duration.isNegative()).isFalse());
    Decimal.parse(text).ifPresent(number -> assertThat(number).isFinite());
    SlurmAmount.bytes(text, 1).ifPresent(bytes -> assertThat(bytes).isFinite().isPositive());
    String list = "a: {series: [" + text + "]}";
    try {
      YamlFile.parseWithSeries(list, "m.yaml", "series")
          .get("a")
          .get("series")
          .series()
          .ifPresent(
              numbers ->
                  assertThat(numbers)
                      .containsExactly(
                          YamlFile.parse(list, "m.yaml").get("a").get("series").items().stream()
                              .mapToDouble(item -> item.number(0, YamlFile.MOST_IN_SERIES))
                              .toArray()));
    } catch (Failure e) {
      assertThat(e.getMessage()).contains("m.yaml");
    }
    for (Unit unit : Unit.values()) {
      try {
        assertThat(unit.read(YamlFile.parse(JsonWriter.compact(Json.of(text)), "m.yaml"), 0))
            .isFinite()
            .isGreaterThanOrEqualTo(-0.0);
      } catch (Failure e) {
        assertThat(e.getMessage()).contains("m.yaml");
      }
    }
  }
}
