package jobstats.cli.setup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

/** After an edit of any slurm.conf our epilog is the one that counts, and no line is lost. */
public final class EpilogLinesFuzz {
  private static final String LINE = "EpilogSlurmctld=\"/ours\"";

  private EpilogLinesFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) {
    String text = new String(input, ISO_8859_1);
    EpilogLines lines = new EpilogLines(text);
    assertThat(lines.added(LINE)).startsWith(text);
    assertThat(new EpilogLines(lines.added(LINE)).names("/ours", true)).isTrue();
    lines
        .replaced(LINE)
        .ifPresent(
            changed -> {
              assertThat(new EpilogLines(changed).names("/ours", true)).isTrue();
              assertThat(changed.split("\n", -1)).hasSameSizeAs(text.split("\n", -1));
            });
  }
}
