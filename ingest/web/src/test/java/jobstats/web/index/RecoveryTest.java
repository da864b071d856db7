package jobstats.web.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jobstats.core.fault.Log;
import jobstats.insight.diagnosis.Waste;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.Membership;
import jobstats.insight.usage.QueueWait;
import jobstats.insight.usage.UsageFact;
import jobstats.insight.usage.UsagePeriod;
import jobstats.web.state.StateDirectory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryTest {
  private static final YearMonth MARCH = YearMonth.of(2026, 3);
  private static final long NOW = MonthFiles.firstSecond(YearMonth.of(2026, 6));
  private static final IndexCoverage FILLED = new IndexCoverage(NOW, NOW - 500, 0, List.of());

  private final List<String> warnings = new ArrayList<>();
  private Path directory;
  private Path path;
  private UsageStore store;
  private MonthFiles files;
  private Snapshot snapshot;

  @BeforeEach
  void fill(@TempDir Path own) {
    directory = own;
    path = directory.resolve("usage.duckdb");
    start(NOW);
    for (int month = 0; month < 3; month++) {
      add(100 * month, 100, MARCH.plusMonths(month));
    }
    store.keep(Map.of("lab", FILLED));
    snapshot.save(NOW);
  }

  @AfterEach
  void close() {
    store.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"deleted", "empty", "cut", "garbled", "garbled behind its header"})
  void aLostFileIsRecoveredWhole(String fate) throws IOException {
    List<String> before = rows();
    store.close();
    byte[] bytes = Files.readAllBytes(path);
    switch (fate) {
      case "deleted" -> Files.delete(path);
      case "empty" -> Files.write(path, new byte[0]);
      case "cut" -> Files.write(path, Arrays.copyOf(bytes, bytes.length / 2));
      default -> {
        Arrays.fill(bytes, fate.equals("garbled") ? 0 : 12_288, bytes.length, (byte) 7);
        Files.write(path, bytes);
      }
    }

    start(NOW + 60);

    assertThat(rows()).hasSize(300).isEqualTo(before);
    assertThat(coverage()).isEqualTo(FILLED);
    assertThat(warnings).anyMatch(line -> line.contains("has recovered 300 jobs"));
    assertThat(store.file().wasEverDamaged()).isEqualTo(!fate.equals("deleted"));
  }

  @Test
  void anOlderCopyOfTheFileGetsWhatTheSnapshotHasSince() throws IOException {
    store.close();
    byte[] older = Files.readAllBytes(path);
    start(NOW);
    add(1000, 5, MARCH);
    add(105, 3, MARCH.plusMonths(1));
    store.keep(Map.of("lab", FILLED.updatedAt(NOW + 1, NOW)));
    snapshot.saveIfDue(NOW + 1);
    List<String> before = rows();
    store.close();
    Files.write(path, older);

    start(NOW + 60);

    assertThat(rows()).hasSize(305).isEqualTo(before);
  }

  @Test
  void aMonthThatIsLostTwiceIsRememberedAndSaidOfItsPeriodsAlone() throws IOException {
    YearMonth april = MARCH.plusMonths(1);
    Files.writeString(fileOf(april), "garbled");
    loseIndex(NOW + 60);
    loseIndex(NOW + 120);

    assertThat(rows()).hasSize(200);
    assertThat(coverage().isFilled()).isFalse();
    Loss loss = coverage().losses().getFirst();
    assertThat(Stream.of(MARCH.minusMonths(1), MARCH, april, april.plusMonths(1)))
        .as("some of April's jobs started in March")
        .map(month -> loss.touches(period(month)))
        .containsExactly(false, true, true, false);
    assertThat(loss.checkedAgainst(MonthFiles.firstSecond(april))).isEmpty();
    assertThat(
            loss.checkedAgainst(MonthFiles.firstSecond(april) + 86_400)
                .orElseThrow()
                .sentence("lab", ZoneOffset.UTC))
        .startsWith("The figures of lab may lack jobs that ended between 2026-04-01 00:00")
        .contains("and 2026-04-02 00:00");
  }

  @Test
  void aDamagedSnapshotIsMadeAnewFromTheIndex() throws IOException {
    Files.writeString(fileOf(MARCH), "garbled");
    Files.delete(fileOf(MARCH.plusMonths(1)));
    snapshot.saveIfDue(NOW + 86_400);

    loseIndex(NOW + 60);

    assertThat(rows()).hasSize(300);
    assertThat(coverage()).isEqualTo(FILLED);
  }

  @Test
  void withoutItsManifestTheFilesAreReadButNothingIsVouchedFor() throws IOException {
    Files.writeString(files.directory().path().resolve(Snapshot.MANIFEST), "{\"format\": 2, ");

    loseIndex(NOW + 60);

    assertThat(rows()).hasSize(300);
    assertThat(coverage()).isEqualTo(IndexCoverage.NONE.with(Loss.ofAll(NOW + 60)));
  }

  @Test
  void anOldSnapshotLacksTheJobsSince() throws IOException {
    loseIndex(NOW + 7200);

    assertThat(coverage()).isEqualTo(FILLED.with(new Loss(NOW - 500, NOW, NOW + 7200, false)));
  }

  @Test
  void aSaveThatStopsBeforeItsManifestLosesNothing() throws IOException {
    add(1000, 5, MARCH);
    files.write(MARCH);
    Files.writeString(files.directory().path().resolve(".1f.draft"), "half");

    loseIndex(NOW + 60);

    assertThat(rows()).hasSize(305);
    assertThat(files.directory().names()).hasSize(4);
  }

  @Test
  void aLaterReleasesSnapshotIsLeftAsItIs() throws IOException {
    files
        .directory()
        .writeJson(
            Snapshot.MANIFEST, new Manifest(Migrations.FORMAT + 1, Map.of(), Map.of()).json());

    assertThatThrownBy(() -> loseIndex(NOW)).hasMessageContaining("from a later release");
    snapshot.save(NOW);

    assertThat(files.names()).hasSize(3);
  }

  private void start(long now) {
    Log log = (_, message) -> warnings.add(message);
    store = new UsageStore(new IndexFile(path, log), ZoneOffset.UTC);
    files = new MonthFiles(store.file(), new StateDirectory(directory.resolve("snapshot")));
    snapshot = new Snapshot(store, files, log);
    store.file().open();
    snapshot.resume(new Recovery(store, files, log).run(List.of("lab"), now), store.generation());
    store.keepZone();
    snapshot.save(now);
  }

  private void loseIndex(long now) throws IOException {
    store.close();
    Files.delete(path);
    start(now);
  }

  /** Jobs of two hours, of which one ends in each hour from the month's first on. */
  private void add(int firstId, int count, YearMonth month) {
    List<IndexedAttempt> attempts = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      long id = (long) firstId + i;
      long end = MonthFiles.firstSecond(month) + (month.equals(MARCH) ? 86_400 : 0) + 3600L * i;
      UsageFact fact =
          new UsageFact(
              id,
              id,
              "" + id,
              "it's " + id,
              "it's " + id,
              1,
              new Membership("lab", "ann", "physics", "main", "normal", ""),
              end - 7200,
              end,
              Waste.LOW_CPU,
              Totals.ofPeriod(summand -> summand.index() + id / 7.0),
              new QueueWait(end - 7300, 4, 0, 600));
      attempts.add(new IndexedAttempt(fact, IndexedAttempt.SummarySource.DATABASE, i % 2 == 0));
    }
    snapshot.outdate(store.put("lab", attempts, Map.of()));
  }

  private List<String> rows() {
    return store
        .file()
        .query(
            "SELECT a::VARCHAR FROM attempts a ORDER BY raw_id",
            List.of(),
            row -> row.getString(1));
  }

  private IndexCoverage coverage() {
    return store.coverages().get("lab");
  }

  private Path fileOf(YearMonth month) {
    return files
        .directory()
        .path()
        .resolve(
            files.names().stream()
                .filter(name -> name.startsWith(month + "."))
                .findAny()
                .orElseThrow());
  }

  private static UsagePeriod period(YearMonth month) {
    return UsagePeriod.of(month.atDay(1), month.atEndOfMonth(), ZoneOffset.UTC);
  }
}
