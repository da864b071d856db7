package jobstats.core.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import jobstats.core.fault.Failure;
import jobstats.core.file.TextFile;

/** An option file gives options, or a message that names it. */
public final class OptionFileFuzz {
  private OptionFileFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) {
    String text = TextFile.decode(input);
    // An include would have the fuzzer open whatever file it dreams up.
    if (!text.contains("!include")) {
      try {
        assertThat(OptionFile.parse(text, Path.of("my.cnf")).keySet())
            .noneMatch(name -> name.contains("="));
      } catch (Failure e) {
        assertThat(e.getMessage()).startsWith("my.cnf");
      }
    }
  }
}
