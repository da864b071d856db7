package jobstats.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import org.junit.jupiter.api.Test;

class ControllerTest {
  @Test
  void readsNumberedKeysAndTakesNullForUnset() {
    Controller controller =
        Controller.parse(
            """
            Configuration data as of 1
            EpilogSlurmctld[0]      = /a
            EpilogSlurmctld[1]      = /b c
            GresTypes               = (null)
            SlurmUser               = slurm(64030)
            ClusterName             = Big
            """);
    assertThat(controller.all("EpilogSlurmctld")).containsExactly("/a", "/b c");
    assertThat(controller.items("GresTypes")).isEmpty();
    assertThat(controller.userId()).isEqualTo(64030);
    assertThat(controller.cluster()).isEqualTo("big");
  }

  @Property(seed = "4", tries = 200)
  void aValueComesBackWhateverItHolds(@ForAll @CharRange(from = ' ', to = '~') String value) {
    assertThat(Controller.parse("Key = /" + value).all("Key"))
        .containsExactly(("/" + value).strip());
  }
}
