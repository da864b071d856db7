package jobstats.node.collect;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Whatever a cgroup's file holds, a field is what a plain reading of its lines gives. */
public final class KernelFileFuzz {
  private static final Pattern ANON = Pattern.compile("(?d)(?m)^anon (\\d*)");

  private KernelFileFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    Path file = Files.write(Files.createTempFile("cgroup", ".stat"), input);
    KernelFile read = new KernelFile().load(file.toFile());
    Files.delete(file);

    Matcher line = ANON.matcher(new String(input, StandardCharsets.ISO_8859_1));
    if (!line.find() || line.group(1).isEmpty()) {
      assertThat(read.field("anon")).isNaN();
    } else if (line.group(1).length() <= 15) {
      assertThat(read.field("anon")).isEqualTo(Double.parseDouble(line.group(1)));
    }
    assertThat(read.assigned("total") < 0 || read.number() < 0).isFalse();
  }
}
