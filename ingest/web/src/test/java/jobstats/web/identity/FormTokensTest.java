package jobstats.web.identity;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import jobstats.core.fault.Log;
import jobstats.web.state.StateDirectory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FormTokensTest {
  private static final User ALICE = new User(1001, "alice");

  @Test
  void outlivesARestartAndBelongsToOneUserProofAndBrowser(@TempDir Path directory) {
    String token = start(directory).of(ALICE, Caller.Proof.SESSION, "a");
    FormTokens restarted = start(directory);

    assertThat(restarted.of(ALICE, Caller.Proof.SESSION, "a")).isEqualTo(token);
    assertThat(
            List.of(
                token,
                restarted.of(ALICE, Caller.Proof.SESSION, "b"),
                restarted.of(new User(1002, "bob"), Caller.Proof.SESSION, "a"),
                restarted.of(ALICE, Caller.Proof.PROXY, ""),
                restarted.of(ALICE, Caller.Proof.API_KEY, ""),
                start(directory.resolve("another")).of(ALICE, Caller.Proof.SESSION, "a")))
        .doesNotHaveDuplicates();
  }

  private static FormTokens start(Path directory) {
    return new FormTokens(new StateDirectory(directory), Log.SILENT);
  }
}
