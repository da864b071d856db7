package jobstats.backfill.goal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import jobstats.core.js1.Js1;
import jobstats.core.json.JsonReader;
import org.junit.jupiter.api.Test;

class StoredDetailsTest {
  private static Js1 of(String nodes) {
    return Js1.of(JsonReader.read("{\"nodes\":{" + nodes.replace('\'', '"') + "}}", "it"));
  }

  @Test
  void keepsWhatOnlyTheOldHasUnderTheNewNames() {
    Js1 theirs = of("'g1.example.org':{'cpus':9,'SM':{'0':0.5},'Power':{'0':250000.0},'Temp':61}");
    Js1 ours = of("'g1':{'cpus':2,'gpu_utilization':{'0.3':80},'SM':{'0.3':0.6}}");

    assertThat(StoredDetails.carried(theirs, ours))
        .contains(
            of(
                "'g1':{'cpus':2,'gpu_utilization':{'0.3':80},'SM':{'0.3':0.6},'Power':{'0.3':250000.0},'Temp':61}"));
  }

  @Test
  void detailsWithoutAPlaceKeepTheOldSummary() {
    assertThat(StoredDetails.carried(of("'a':{'SM':{'0':0.5}},'b':{}"), of("'c':{},'d':{}")))
        .isEmpty();
  }

  @Test
  void aPlainOrCorruptSummaryAddsNothing() {
    Js1 ours = of("'c':{'cpus':2}");

    for (Js1 stored : List.of(of("'a':{'cpus':1},'b':{}"), new Js1("H4sIcut"), Js1.NONE)) {
      assertThat(StoredDetails.carried(stored, ours)).contains(ours);
    }
  }
}
