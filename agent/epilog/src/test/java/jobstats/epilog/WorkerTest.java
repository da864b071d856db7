package jobstats.epilog;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import jobstats.core.config.EpilogConfig;
import jobstats.core.json.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkerTest {
  @TempDir Path directory;

  private final List<String> log = new ArrayList<>();
  private final List<List<Long>> batches = new ArrayList<>();
  private Instant now = Instant.parse("2026-01-01T00:00:00Z");

  private Spool spool(long... ids) {
    Spool spool =
        new Spool(
            new EpilogConfig(directory, 20_000, Optional.empty(), false, Duration.ofMinutes(5)));
    LongStream.of(ids).forEach(id -> spool.add(SummaryHandler.entry("lab", id), now));
    return spool;
  }

  private Worker worker(Spool spool, UnaryOperator<List<SpoolEntry>> over) {
    SpoolHandler handler =
        new SpoolHandler() {
          @Override
          public String kind() {
            return "summary";
          }

          @Override
          public List<SpoolEntry> attempt(List<SpoolEntry> entries) {
            batches.add(entries.stream().map(SpoolEntry::rawId).sorted().toList());
            return over.apply(entries);
          }

          @Override
          public void close() {}
        };
    return new Worker(spool, List.of(handler), () -> now, (_, message) -> log.add(message));
  }

  @Test
  void whatIsOverLeavesTheSpoolAndTheRestIsTriedAgainAfterAPause() throws InterruptedException {
    Spool spool = spool(1, 2, 3);
    Worker worker =
        worker(spool, entries -> entries.stream().filter(entry -> entry.rawId() != 2).toList());

    worker.round();
    worker.round();
    now = now.plusSeconds(1);
    worker.round();

    assertThat(batches).containsExactly(List.of(1L, 2L, 3L), List.of(2L));
    assertThat(spool.files()).hasSize(1);
  }

  @Test
  void aBurstComesInBatches() throws InterruptedException {
    Worker worker = worker(spool(LongStream.rangeClosed(1, 600).toArray()), entries -> entries);

    assertThat(List.of(worker.round(), worker.round(), worker.round()))
        .containsExactly(true, true, false);
    assertThat(batches).map(List::size).containsExactly(500, 100);
  }

  @Test
  void aClockThatIsSetBackHoldsNothingUp() throws InterruptedException {
    Worker worker = worker(spool(1), _ -> List.of());

    worker.round();
    now = now.minusSeconds(3600);
    worker.round();

    assertThat(batches).hasSize(2);
  }

  @Test
  void entriesThatWouldStopEveryWorkerAreDroppedWithAWord() throws InterruptedException {
    Spool spool = spool(1);
    spool.add(Json.object().put("kind", "unheard of").build(), now);

    worker(
            spool,
            _ -> {
              throw new IllegalStateException("a bug");
            })
        .round();

    assertThat(spool.files()).isEmpty();
    assertThat(String.join("\n", log)).contains("unknown kind", "a bug");
  }

  @Test
  void whatIsNoFileIsSkipped() throws InterruptedException, IOException {
    Files.createFile(Files.createDirectory(directory.resolve("12.task")).resolve("inside"));
    Files.createSymbolicLink(directory.resolve("13.task"), Path.of("/dev/zero"));
    now = Instant.now().plusSeconds(60);
    Worker worker = worker(spool(1), entries -> entries);

    assertThat(List.of(worker.round(), worker.round())).containsExactly(true, false);
    assertThat(batches).containsExactly(List.of(1L));
    assertThat(directory.resolve("12.task/inside")).exists();
  }
}
