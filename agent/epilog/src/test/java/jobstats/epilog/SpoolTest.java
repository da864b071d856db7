package jobstats.epilog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import jobstats.core.config.EpilogConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpoolTest {
  private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

  @TempDir Path directory;

  private Spool spool(int limit) {
    return new Spool(
        new EpilogConfig(directory, limit, Optional.empty(), true, Duration.ofMinutes(5)));
  }

  @Test
  void fillsEverySlotWithAPrivateFileAndNoMore() throws IOException {
    Spool spool = spool(10);
    assertThat(
            IntStream.rangeClosed(1, 12)
                .filter(id -> spool.add(SummaryHandler.entry("lab", id), NOW))
                .count())
        .isEqualTo(10);
    assertThat(spool.files().stream().map(file -> spool.read(file, NOW).orElseThrow().rawId()))
        .containsExactlyInAnyOrder(1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L, 9L, 10L);
    assertThat(
            PosixFilePermissions.toString(Files.getPosixFilePermissions(spool.files().getFirst())))
        .isEqualTo("rw-------");
  }

  @Test
  void readsFormatOne() throws IOException {
    Path file =
        Files.writeString(
            directory.resolve("5.task"),
            "{\"kind\":\"summary\",\"cluster\":\"a-b\",\"job\":4294967000,\"format\":1,\"time_ms\":1700000000123}");
    SpoolEntry entry = spool(10).read(file, NOW).orElseThrow();
    assertThat(List.<Object>of(entry.cluster(), entry.rawId(), entry.time()))
        .containsExactly("a-b", 4_294_967_000L, Instant.ofEpochMilli(1_700_000_000_123L));
  }

  @Test
  void waitsForAFileThatIsBeingWrittenButNotForever() throws IOException {
    Path file = Files.createFile(directory.resolve("5.task"));
    Instant written = Files.getLastModifiedTime(file).toInstant();
    assertThat(spool(10).read(file, written)).isEmpty();
    assertThatThrownBy(() -> spool(10).read(file, written.plusSeconds(60)))
        .hasMessageContaining("is empty");
  }

  @Test
  void refusesADirectoryThatEveryoneCanWrite() throws IOException {
    Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThatThrownBy(() -> spool(10).add(SummaryHandler.entry("lab", 1), NOW))
        .hasMessageContaining("chmod 700");
  }
}
