package jobstats.energy.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import jobstats.core.fault.Failure;

/** Any Gres and features give GPUs with sound counts, or a message. */
public final class GresFuzz {
  private GresFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) {
    String[] lines = new String(input, UTF_8).split("\n", 2);
    try {
      for (Gres gres : Gres.parse(lines[0], lines[lines.length - 1])) {
        assertThat(gres.number()).isPositive();
        assertThat(Gres.share(gres.name())).isBetween(0.0, 1.0);
      }
    } catch (Failure e) {
      assertThat(e.getMessage()).isNotBlank();
    }
  }
}
