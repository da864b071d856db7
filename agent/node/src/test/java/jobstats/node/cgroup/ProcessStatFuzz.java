package jobstats.node.cgroup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

/** A process's name changes none of its figures, and a damaged file is as good as none. */
public final class ProcessStatFuzz {

  private ProcessStatFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) {

    String text = new String(input, UTF_8);
    ProcessStat.parse(text).ifPresent(stat -> assertThat(stat.name().length()).isLessThan(16));
    assertThat(
            ProcessStat.parse(
                "9 (" + text + ") R 1 9 9 0 -1 0 0 0 0 0 150 50 0 0 20 0 4 0 777 0 0"))
        .hasValue(new ProcessStat(text.substring(0, Math.min(15, text.length())), true, 2, 4, 777));
  }
}
