package jobstats.energy.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.job.JobId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LedgerTest {
  private static final ProcessedJob JOB =
      new ProcessedJob(
          "7",
          "Own",
          Instant.parse("2025-01-31T12:00:00Z"),
          Instant.parse("2025-01-31T14:00:00Z"),
          0.36,
          OptionalDouble.of(72),
          Map.of("solar", 100.0));

  @TempDir Path directory;

  private Ledger ledger() {
    return new Ledger(directory);
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text.replace('\'', '"'));
  }

  private static QueuedJob queued(long id) {
    return new QueuedJob(JobId.of(id), Optional.empty(), Optional.empty());
  }

  @Test
  void writesGuiltsFormatAndKeepsWhatItDoesNotKnow() throws IOException {
    Path queue =
        write(
            "unprocessed_jobs.json",
            "[{'job_id':'6','cpu_profile_resolution_data':{'Name':'Own'},'note':1.50}]");
    ledger().add(queued(7));
    ledger().add(queued(8));
    assertThat(ledger().record(List.of(JOB, JOB), Set.of(queued(7)))).containsExactly(JOB);
    assertThat(ledger().record(List.of(JOB), Set.of())).isEmpty();
    assertThat(Files.readString(queue).replace('"', '\''))
        .isEqualToIgnoringWhitespace(
            "[{'job_id':'6','cpu_profile_resolution_data':{'Name':'Own'},'note':1.50},{'job_id':'8','cpu_profile_resolution_data':'None'}]");
    assertThat(Files.readString(directory.resolve("processed_jobs.json")).replace('"', '\''))
        .isEqualToIgnoringWhitespace(
            "[{'job_id':'7','cpu_profile_name':'Own','start_time':'2025-01-31T12:00:00Z','end_time':'2025-01-31T14:00:00Z','energy':0.36,'emissions':72,'generation_mix':{'solar':100}}]");
  }

  @Test
  void readsWhatAnEditorSaved() throws IOException {
    write(
        "processed_jobs.json",
        "\ufeff[\r\n"
            + "{'Job_ID':7,'cpu_profile_name':'Own','start_time':'31.01.2025"
            + " 12:00','end_time':'2025-01-31T15:00+01:00','energy':'0,36','emissions':7.2e1,'generation_mix':{'Solar':'100',}},\r\n"
            + "]\r\n");
    assertThat(ledger().processed()).containsExactly(JOB);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[{'job_id':'6'",
        "{}",
        "[1]",
        "[] []",
        "[{'job':'6'}]",
        "[{'job_id':'6,7'}]",
        "null"
      })
  void aDamagedFileIsReportedAndLeft(String text) throws IOException {
    Path queue = write("unprocessed_jobs.json", text);
    assertThatThrownBy(() -> ledger().add(queued(7)))
        .isInstanceOf(Failure.class)
        .hasMessageContainingAll(queue + ":1", "left as it is");
    assertThatThrownBy(() -> ledger().record(List.of(JOB), Set.of())).isInstanceOf(Failure.class);
    assertThat(queue).hasContent(text.replace('\'', '"'));
  }

  @Test
  void keepsALinkAndItsTargetsRights() throws IOException {
    Path target =
        Files.setPosixFilePermissions(
            write("elsewhere.json", "[]"), PosixFilePermissions.fromString("rw-------"));
    Path link = Files.createSymbolicLink(directory.resolve("unprocessed_jobs.json"), target);
    ledger().add(queued(7));
    assertThat(link).isSymbolicLink().content().contains("\"7\"");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(target)))
        .isEqualTo("rw-------");
  }

  @Test
  void totalsWeighTheMixByEnergyAndCountWhatIsUnknown() {
    ProcessedJob large =
        new ProcessedJob(
            "8", "Own", JOB.start(), JOB.end(), 3, OptionalDouble.empty(), Map.of("gas", 100.0));
    ProcessedJob small =
        new ProcessedJob(
            "9", "Own", JOB.start(), JOB.end(), 1, OptionalDouble.of(5), Map.of("wind", 100.0));
    assertThat(LedgerTotals.of(List.of(large, small)))
        .isEqualTo(
            new LedgerTotals(2, 4, OptionalDouble.of(5), 1, Map.of("gas", 75.0, "wind", 25.0)));
    assertThat(LedgerTotals.of(List.of(large)).grams()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "user_data/processed_jobs.json|[]",
        "last_written_version|1.2.0",
        "unprocessed_jobs.json|[{'job_id':'6','cpu_profile_name':'Own'}]"
      })
  void theFilesOfAnOlderGuiltAreToBeMigratedFirst(String name, String text) throws IOException {
    Files.createDirectories(directory.resolve(name).getParent());
    write(name, text);
    List<String> warnings = new ArrayList<>();

    assertThatThrownBy(() -> ledger().requireMigrated(Log.SILENT))
        .hasMessageContaining("`guilt migrate`");
    ledger().add(queued(7));
    ledger().requireMigrated((_, line) -> warnings.add(line));
    assertThat(warnings).singleElement().asString().contains("`guilt migrate`");
  }
}
