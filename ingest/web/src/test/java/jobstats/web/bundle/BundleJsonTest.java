package jobstats.web.bundle;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import org.junit.jupiter.api.Test;

class BundleJsonTest {
  private static Bundle ours(String data) {
    String estat =
        """
        {"pgm": "jobstats", "duration(sec)": 100, "suspended(sec)": 40,
         "dateofrun": "2026/09/21 14:13:20.000000",
         "arch": {"data": {"joule(J)": {"etotal(J)": 3600}, "total": {"gpu": 1}, %s},
                  "arch": {"n1": {"arch": {"0": {"data": {"tdp(W)": 40, "joule(J)": {"ecpu(J)": 3600}}}}}}}}
        """
            .formatted(data.replace('\'', '"'));
    return BundleJson.read(JsonReader.read(estat, "estat"), Json.Word.NULL);
  }

  private static String energy(String data) {
    Bundle bundle = ours(data);
    return bundle.basis().joules(bundle.joules());
  }

  @Test
  void theMarkIsFromTheBasisOrInEarlyBundlesFromTheParts() {
    assertThat(energy("'job_energy': {'basis': 'measured, with PUE 1.2'}")).isEqualTo("1 Wh");
    assertThat(energy("'job_energy': {'basis': 'measured, without GPU'}")).isEqualTo("> 1 Wh");
    assertThat(energy("'parts': {'cpu': {'basis': 'estimated'}, 'gpu': {'basis': 'measured'}}"))
        .isEqualTo("≈ 1 Wh");
    assertThat(energy("'parts': {'cpu': {'basis': 'measured'}}")).isEqualTo("> 1 Wh");
  }

  @Test
  void aLabelIsTheReportsAlsoAtABoundary() {
    assertThat(ours("'efficiency': {'ratio(%)': 80.0, 'label': 'B'}").efficiency())
        .hasValue(new Rating(0.8, EfficiencyLabel.B));
    assertThat(ours("'parts': {}").efficiency()).isEmpty();
    for (EfficiencyLabel label : EfficiencyLabel.values()) {
      double bound = label.fromPercent() / 100.0;
      assertThat(Rating.of(bound, Optional.empty())).hasValue(new Rating(bound, label));
    }
    Rating below = Rating.of(0.7996, Optional.empty()).orElseThrow();
    assertThat(below.label() + " " + below.percent()).isEqualTo("B 79.9%");
  }

  @Test
  void aTimeHasItsZoneOrSaysThatItLacksOne() {
    Bundle bundle = ours("'parts': {}");
    assertThat(bundle.seconds()).isEqualTo(60);
    assertThat(bundle.started().readings(ZoneId.of("Asia/Tokyo")))
        .containsExactly("2026-09-21 23:13:20 Asia/Tokyo", "2026-09-21 14:13:20 UTC");
    assertThat(new BundleTime("2026/01/05 10:00:00.000000", false).readings(ZoneOffset.UTC))
        .containsExactly("2026/01/05 10:00:00", "zone unknown");
    assertThat(new BundleTime("soon", true).readings(ZoneOffset.UTC)).contains("soon");
  }
}
