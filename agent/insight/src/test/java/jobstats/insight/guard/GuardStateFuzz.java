package jobstats.insight.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import jobstats.core.fault.Log;

/** A damaged state stops no pass, and what was read of it is saved whole. */
public final class GuardStateFuzz {
  private static final Path FILE = Path.of(System.getProperty("java.io.tmpdir"), "guard.json");

  private GuardStateFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {

    Files.write(FILE, input);
    GuardState state = GuardState.read(FILE, Log.SILENT);
    List<OwedMail> owed = OwedMail.retry(state.owed(), 1000, ZoneOffset.UTC, _ -> {}, _ -> {});
    assertThat(owed.size()).isLessThanOrEqualTo(state.owed().size());
    state.write(FILE);
    assertThat(GuardState.read(FILE, Log.SILENT)).isEqualTo(state);
  }
}
