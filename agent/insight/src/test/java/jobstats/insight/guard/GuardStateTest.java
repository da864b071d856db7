package jobstats.insight.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jobstats.core.fault.Log;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GuardStateTest {
  @Test
  void aStateThatNamesNoUsersOpensWhole(@TempDir Path directory) throws IOException {
    Path file =
        Files.writeString(
            directory.resolve("lab.json"),
            """
            {"format":1,"boot":"earlier","steady_at_boot":0,"steady":1803190,"withheld_at":1800000000,
             "warnings":{"7@1799990000":[1799999000000,803190,1799995000,1800000000,3600,0]}}
            """);

    GuardState state = GuardState.read(file, Log.SILENT);

    assertThat(state.alert()).isEqualTo(new AdminAlert(1_800_000_000, Set.of(Withheld.EVERYONE)));
    assertThat(state.warnings())
        .isEqualTo(
            Map.of(
                "7@1799990000",
                new Warning(
                    new Moment(1_799_999_000_000L, 803_190),
                    1_799_995_000,
                    1_800_000_000,
                    3600,
                    0)));

    assertThat(state.owed()).isEmpty();

    GuardState newer =
        state
            .with(new AdminAlert(1_800_000_120, Set.of("user1", "user2")))
            .owing(
                List.of(new OwedMail(1_800_000_120, List.of("user1"), "Job 7 (\"é\")", "a\nb\n")));
    newer.write(file);
    assertThat(GuardState.read(file, Log.SILENT)).isEqualTo(newer);
  }
}
