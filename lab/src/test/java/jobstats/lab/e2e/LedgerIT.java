package jobstats.lab.e2e;

import static jobstats.lab.e2e.SharedLab.lab;
import static jobstats.lab.e2e.SharedLab.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jobstats.core.file.TextFile;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The personal ledger and the GPU inventory, on the real Slurm. */
class LedgerIT {
  @AutoClose private final Site site = SharedLab.site();
  @TempDir Path home;

  private Run jobstats(String... arguments) {
    return piping("", arguments);
  }

  private Run piping(String input, String... arguments) {
    return lab()
        .run(
            Stream.concat(Stream.of(site.bin("jobstats").toString()), Stream.of(arguments))
                .toList(),
            Map.of("HOME", home.toString(), "TZ", "Asia/Tokyo", "PATH", "/usr/bin:/bin"),
            input);
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(home.resolve(".guilt"));
    return Files.writeString(home.resolve(name), text);
  }

  private List<Json> entries(String name) {
    return JsonReader.read(
            TextFile.read(home.resolve(".guilt/" + name + "_jobs.json"), 1 << 26), name)
        .elements();
  }

  private long submit(String... options) {
    Stream<String> words =
        Stream.concat(
            Stream.of("batch", "--parsable", "-o", "/dev/null", "-D", "/tmp"), Stream.of(options));
    return Long.parseLong(jobstats(words.toArray(String[]::new)).checked().strip());
  }

  @Test
  void aJobGoesFromSubmissionToTheTotals() throws IOException {
    Path script =
        write(
            "job.sh",
            "#!/bin/sh\n"
                + "#GUILT --cpu-profile=amd epyc 9654\n"
                + "printf '%s|' \"$@\" \"$SLURM_TIME_FORMAT\" >"
                + home
                + "/seen\n");
    long id = submit("-c", "48", script.toString(), "--help", "a b");
    lab().awaitEnd(id);
    assertThat(home.resolve("seen")).hasContent("--help|a b||");

    assertThat(jobstats("process").err()).contains("no source of carbon intensity");
    write("grid.csv", "time,intensity\n2020-01-01 00:00,100\n");
    write(".guilt/config.yaml", "carbon: {csv: ../grid.csv}");
    assertThat(jobstats("process").err()).contains("job " + id, "carbon intensity is unknown");
    assertThat(entries("unprocessed")).hasSize(1);

    write(".guilt/config.yaml", "carbon: {intensity: 200}");
    // slurmctld can send the job's start again, until it has learnt the row's index.
    soon()
        .during(Duration.ofSeconds(6))
        .pollInterval(Duration.ofSeconds(1))
        .until(() -> lastsTwoHours(id));
    assertThat(
            lab().run("sacct", "-nXPj", Long.toString(id), "-o", "ElapsedRaw,AllocCPUS").checked())
        .isEqualTo("7200|48\n");
    // 48 threads are 24 of the 96 cores, whose TDP is 360 W.
    assertThat(jobstats("process").checked()).contains("0.18 kWh", "36 g CO2e", "AMD EPYC 9654");
    assertThat(entries("unprocessed")).isEmpty();
    Json totals = JsonReader.read(jobstats("ledger", "-j").checked(), "totals");
    assertThat(totals.at("energy_kwh").number()).hasValue(0.18);
    assertThat(totals.at("emissions_g").number()).hasValue(36);
  }

  /** Makes the job two hours long, and says whether it was so already. */
  private static boolean lastsTwoHours(long id) {
    return lab()
        .sql(
            "UPDATE %s SET time_start = time_end - 7200 WHERE id_job = %d; SELECT ROW_COUNT()"
                .formatted(lab().jobTable(), id))
        .equals(List.of(List.of("0")));
  }

  @Test
  void arraysPastJobsAndJobsThatNeverRan() throws IOException {
    site.set("carbon.intensity", 200);
    write(".guilt/cpu_profiles.json", "[{\"name\": \"Own\", \"cores\": 10, \"tdp\": 100}]");
    long array = submit("--array=1-2", "--wrap", "true");
    long held = submit("-H", "-d", "afterany:" + array, "--wrap=true");
    long earlier = lab().submit("true");
    lab().awaitEnd(array);
    lab().awaitEnd(earlier);
    assertThat(jobstats("process").out()).contains("Processed 2 jobs");
    assertThat(entries("unprocessed"))
        .extracting(job -> job.at("job_id"))
        .containsExactly(Json.of(Long.toString(held)));

    lab().run("scancel", Long.toString(held)).checked();
    soon()
        .untilAsserted(
            () -> assertThat(jobstats("process").err() + entries("unprocessed")).isEqualTo("[]"));
    jobstats("process", "--past");
    jobstats("process", "--since", "1h");
    assertThat(entries("processed"))
        .extracting(job -> job.at("job_id").text().orElseThrow())
        .containsOnlyOnce(array + "_1", array + "_2", Long.toString(earlier))
        .doesNotContain(Long.toString(held));
  }

  @Test
  void delaysOnlyWhenAsked() throws IOException {
    Instant hour = Instant.now().truncatedTo(ChronoUnit.HOURS);
    write(
        "grid.csv",
        IntStream.range(0, 48)
            .mapToObj(
                i ->
                    hour.plusSeconds(i * 3600L)
                        + ","
                        + (i == 5 ? 10 : i == 8 || i == 9 ? 100 : i > 20 ? 1 : 400))
            .collect(Collectors.joining("\n", "time,intensity\n", "\n")));
    site.set("carbon.csv", home.resolve("grid.csv"));
    assertThat(jobstats("forecast").checked()).hasLineCount(49).containsPattern(" 400  #{40}\n");

    String out =
        piping(
                "#!/bin/sh\n#SBATCH -t 2:00:00\ntrue\n",
                "batch",
                "--greenest-within",
                "12h",
                "-o/dev/null")
            .checked();
    assertThat(out).contains("Submitted batch job", "Expected saving: 75%");
    String id = entries("unprocessed").getFirst().at("job_id").text().orElseThrow();
    String begins =
        lab()
            .run("env", "SLURM_TIME_FORMAT=%s", "squeue", "-h", "-j", id, "-O", "EligibleTime")
            .checked()
            .strip();
    lab().run("scancel", id).checked();
    assertThat(Long.parseLong(begins)).isCloseTo(hour.getEpochSecond() + 8 * 3600, within(30L));
    assertThat(lab().awaitStart(submit("--wrap=true")).start())
        .isLessThan(hour.getEpochSecond() + 2 * 3600);
  }

  @Test
  void submissionsAtOnceAreAllRecorded() {
    List<CompletableFuture<Long>> jobs =
        IntStream.range(0, 4)
            .mapToObj(
                _ ->
                    CompletableFuture.supplyAsync(
                        () -> submit("--wrap=true"), Thread::startVirtualThread))
            .toList();
    List<String> ids = jobs.stream().map(job -> job.join().toString()).toList();
    assertThat(entries("unprocessed"))
        .extracting(job -> job.at("job_id").text().orElseThrow())
        .containsExactlyInAnyOrderElementsOf(ids);
  }

  @Test
  void nothingIsRecordedThatSlurmRefusesAndNothingSubmittedThatCannotBeRecorded()
      throws IOException {
    Run refused = jobstats("batch", "-p", "nowhere", "--wrap=true");
    assertThat(refused.exit()).isEqualTo(1);
    assertThat(refused.err()).contains("nowhere");
    assertThat(home.resolve(".guilt/unprocessed_jobs.json")).doesNotExist();

    Path queue = write(".guilt/unprocessed_jobs.json", "[{");
    assertThat(jobstats("batch", "-J", site.name(), "--wrap=true").err()).contains("damaged JSON");
    assertThat(queue).hasContent("[{");
    assertThat(lab().run("squeue", "-h", "-t", "all", "-n", site.name()).checked()).isEmpty();
  }

  @Test
  void listsTheClustersGpus() {
    Json gpus = JsonReader.read(jobstats("gpus", "-j").checked(), "gpus");
    assertThat(gpus.at("nodes").elements())
        .map(node -> List.of(node.at("node"), node.at("number")))
        .containsExactly(
            List.of(Json.of("n1"), Json.of(4)),
            List.of(Json.of("n2"), Json.of(2)),
            List.of(Json.of("n2"), Json.of(2)));
    assertThat(gpus.at("total").number()).hasValue(8);
  }
}
