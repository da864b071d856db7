package jobstats.node.collect;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KernelLinesTest {
  @TempDir Path directory;

  @Test
  void givesTheWordsOfEveryLineButThoseThatAreTooLong() throws IOException {
    Random random = new Random(1);
    for (int round = 0; round < 20; round++) {
      StringBuilder text = new StringBuilder();
      List<String> expected = new ArrayList<>();
      for (int line = 0; line < 200; line++) {
        long number = random.nextLong(1L << 53);
        boolean tooLong = random.nextInt(50) == 0;
        int padding = tooLong ? random.nextInt(1 << 14, 1 << 16) : random.nextInt(1, 3000);
        text.append("\tn")
            .append(line)
            .append(" ".repeat(padding))
            .append(number)
            .append(" 1x end\n");
        if (!tooLong) {
          expected.add("n" + line + " " + (double) number + " NaN 3 -1");
        }
      }
      Path file =
          Files.writeString(
              directory.resolve("file"), round % 2 == 0 ? text : text.toString().stripTrailing());
      List<String> read = new ArrayList<>();
      assertThat(
              new KernelLines()
                  .forEach(
                      file.toFile(),
                      line ->
                          read.add(
                              "%s %s %s %d %d"
                                  .formatted(
                                      line.word(0),
                                      line.number(1),
                                      line.number(2),
                                      line.indexOf("end"),
                                      line.indexOf("en")))))
          .isTrue();
      assertThat(read).isEqualTo(expected);
    }
  }

  @Test
  void saysThatAFileIsGone() {
    assertThat(new KernelLines().forEach(directory.resolve("none").toFile(), _ -> {})).isFalse();
  }
}
