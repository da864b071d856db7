package jobstats.cli.show;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import jobstats.cli.Run;
import jobstats.core.js1.Js1;
import jobstats.core.json.JsonReader;
import org.junit.jupiter.api.Test;

class DecodeCommandTest {
  private static final Js1 SUMMARY =
      Js1.of(
          JsonReader.read(
              "{\"nodes\":{},\"total_time\":90.0,\"gpus\":false,\"extra\":1}", "the fixture"));
  private static final String JSON =
      """
      {
          "nodes": {},
          "total_time": 90.0,
          "gpus": false,
          "extra": 1
      }
      """;

  @Test
  void printsTheWholeJsonOfArgumentsWithOrWithoutThePrefix() {
    assertThat(Run.of("decode", SUMMARY.toString(), SUMMARY.payload(), "Short"))
        .isEqualTo(new Run(0, JSON + JSON + "\"Short\"\n", ""));
  }

  @Test
  void picksSummariesOutOfSacctsTables() {
    String table =
        "\ufeffJobID  Start   AdminComment \r\n------ ------ ---------\r\n7  None      "
            + SUMMARY
            + " \r\n\r\n8|JS1:None|\n";
    assertThat(Run.withInput(table, "decode")).isEqualTo(new Run(0, JSON + "\"None\"\n", ""));
  }

  @Test
  void saysWhenSacctCutTheColumnAndGoesOn() {
    Run run = Run.withInput(SUMMARY.toString().substring(0, 40) + "+\n" + SUMMARY, "decode");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("sacct cut it short");
    assertThat(run.out()).isEqualTo(JSON);
  }

  @Test
  void explainsWhatIsNoSummary() {
    assertThat(Run.of("decode", "budget=7").err()).contains("holds no JS1 summary");
    assertThat(Run.of("decode", SUMMARY.toString().toLowerCase(Locale.ROOT)).err())
        .contains("lower-cased");
    assertThat(Run.of("decode").status()).isEqualTo(1);
  }
}
