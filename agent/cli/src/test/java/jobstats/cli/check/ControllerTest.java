package jobstats.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import jobstats.core.slurm.SlurmSettings;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import org.junit.jupiter.api.Test;

class ControllerTest {
  @Test
  void readsNumberedKeysAndTakesNullForUnset() {
    SlurmSettings settings =
        SlurmSettings.parse(
            """
            Configuration data as of 1
            EpilogSlurmctld[0]      = /a
            EpilogSlurmctld[1]      = /b c
            GresTypes               = (null)
            SlurmUser               = slurm(64030)
            ClusterName             = Big
            """);
    Controller controller = new Controller(settings);
    assertThat(settings.all("EpilogSlurmctld")).containsExactly("/a", "/b c");
    assertThat(settings.items("GresTypes")).isEmpty();
    assertThat(controller.userId()).isEqualTo(64030);
    assertThat(controller.cluster()).isEqualTo("big");
  }

  @Property(seed = "4", tries = 200)
  void aValueComesBackWhateverItHolds(@ForAll @CharRange(from = ' ', to = '~') String value) {
    assertThat(SlurmSettings.parse("Key = /" + value).all("Key"))
        .containsExactly(("/" + value).strip());
  }
}
