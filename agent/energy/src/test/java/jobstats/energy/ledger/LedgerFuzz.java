package jobstats.energy.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import jobstats.core.fault.Failure;

/** A ledger's entries are refused with the file's name, or add up and can be written again. */
public final class LedgerFuzz {
  private static final Path FILE = Path.of(System.getProperty("java.io.tmpdir"), "ledger.json");

  private LedgerFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {

    Path file = Files.write(FILE, input);
    LedgerFile ledger = new LedgerFile(file);
    List<QueuedJob> queued = read(() -> ledger.read().stream().map(QueuedJob::of).toList());
    List<ProcessedJob> done = read(() -> ProcessedJob.of(ledger.read()));
    assertThat(LedgerTotals.byMonth(done).size()).isLessThanOrEqualTo(done.size());

    ledger.write(queued.stream().map(QueuedJob::json).toList());
    assertThat(ledger.read()).map(QueuedJob::of).isEqualTo(queued);
    ledger.write(done.stream().map(ProcessedJob::json).toList());
    assertThat(ProcessedJob.of(ledger.read()))
        .map(ProcessedJob::key)
        .isEqualTo(done.stream().map(ProcessedJob::key).toList());
  }

  private static <T> List<T> read(Supplier<List<T>> reading) {
    try {
      return reading.get();
    } catch (Failure e) {
      assertThat(e.getMessage()).contains("ledger.json");
      return List.of();
    }
  }
}
