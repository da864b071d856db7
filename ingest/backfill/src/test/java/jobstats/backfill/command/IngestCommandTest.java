package jobstats.backfill.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import jobstats.service.program.Program;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IngestCommandTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "demon",
        "-c a -n -1",
        "-c a -d x",
        "-c a --redo some",
        "-c a --redo all",
        "-c a --compare --timer",
        "-c a --backup f",
        "-c a --restore f",
        "-c a`b",
        "-v"
      })
  void wrongUseExitsWith2(String words, @TempDir Path directory) throws IOException {
    Path config = Files.writeString(directory.resolve("config.yaml"), "database: {name: none}\n");
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    PrintStream stream = new PrintStream(said, true, StandardCharsets.UTF_8);

    int status =
        new Program(new IngestCommand(), stream, stream)
            .run(
                Stream.concat(
                        Stream.of("--config", config.toString()),
                        Arrays.stream(words.split(" ", -1)))
                    .toArray(String[]::new));

    assertThat(status).isEqualTo(2);
    assertThat(said.toString(StandardCharsets.UTF_8))
        .hasLineCount(2)
        .endsWith("See `jobstats-ingest --help`.\n");
  }
}
