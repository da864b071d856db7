package jobstats.lab.e2e;

import static jobstats.lab.e2e.Comments.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import jobstats.core.json.Json;
import jobstats.lab.cluster.Checkout;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.truth.Numbers;
import jobstats.lab.web.Explorer;
import jobstats.lab.web.Visitor;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** What a release stored opens with the same answers, and its interface is still there. */
@ParameterizedClass
@ValueSource(strings = {"e50cbe0", "37ff498"})
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ReleasedIT {
  private static final String USAGE = "/api/v1/usage?from=2026-09-20&to=2026-09-22&by=account";
  private static final String MODEL =
      """
      start: 2026-01-01
      usage_patterns: [{name: p, hourly_starts: [1], steps: [{name: s, duration: 20m}]}]
      """;

  private static Path stored;
  private static Lab lab;
  private static MetricsServer prometheus;
  private static Site site;
  private static Explorer explorer;
  private static Json expected;

  @Parameter String release;

  @BeforeParameterizedClassInvocation
  static void start(String release) throws IOException {
    stored = Checkout.root().resolve("lab/src/test/resources/released").resolve(release);
    expected = json(Files.readString(stored.resolve("expected.json")));
    lab = Lab.start();
    prometheus = MetricsServer.start();
    lab.sql(Files.readString(stored.resolve("jobs.sql")));
    lab.sql(
        "CREATE DATABASE jobstats; USE jobstats; SET foreign_key_checks = 0;"
            + Files.readString(stored.resolve("external.sql")));
    site =
        install("released")
            .set("external_database.option_file", lab.optionFile())
            .set("external_database.mirror_to_admin_comment", true)
            .set("server.managers", "[root]")
            .set("server.uploads", "{}");
    copy("web-state", site.tree().resolve("state"));
    copy("guilt", site.tree().resolve(".guilt"));
    Files.writeString(site.tree().resolve("model.yaml"), MODEL);
    addRecentRuns();
    explorer = new Explorer(lab, site);
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> api().get(USAGE).json().at("complete") == Json.Word.TRUE);
  }

  @AfterParameterizedClassInvocation
  static void stop() {
    explorer.close();
    prometheus.close();
    lab.close();
  }

  @Test
  void summariesOpenFromAdminCommentAndTheExternalDatabase() {
    assertThat(Stream.of(1, 2, 3, 4).map(id -> json(jobstats(id + " -j"))))
        .containsExactlyElementsOf(answer("summaries").elements());
    assertThat(json(jobstats("energy 2 -j")).at("energy_kwh")).isEqualTo(answer("energy_kwh"));
    assertThat(jobstats("list --jobs 1 --format csv").lines())
        .first()
        .isEqualTo(answer("csv").text().orElseThrow());
  }

  @Test
  void theLedgerOpens() {
    assertThat(json(jobstats("ledger -j"))).isEqualTo(answer("ledger"));
  }

  @Test
  void keysTagsAndUploadsOpen() throws IOException {
    long tagged = (long) expected.at("tagged_job").number().orElseThrow();
    assertThat(api().get("/api/v1/jobs/" + tagged).json().at("phases")).isEqualTo(answer("phases"));
    Visitor browser = explorer.browserOf("root");
    assertThat(browser.get("/bundles").text())
        .contains("kept.tar.gz", "≈ 44 Wh", "2026-09-21 14:13:20 UTC");
    assertThat(browser.get("/bundles/view?id=" + uploadId()).text())
        .contains("≈ 44 Wh", "partly measured");
  }

  @Test
  void theUsageIndexKeepsWhatSlurmHasPurged() {
    assertThat(api().get(USAGE).json().at("groups").elements())
        .filteredOn(group -> !group.at("account").equals(Json.of("root")))
        .zipSatisfy(
            expected.at("only_in_the_index").elements(),
            (group, kept) -> {
              assertThat(group.at("account")).isEqualTo(kept.at("account"));
              assertThat(Numbers.of(group)).containsAllEntriesOf(Numbers.of(kept));
            });
    assertThat(explorer.log()).doesNotContain("damaged");
  }

  /** One test for each, where the release had them. */
  @TestFactory
  Stream<DynamicTest> theTimersStatesOpen() {
    return Stream.of(
            DynamicTest.dynamicTest("guard-state", ReleasedIT::theGuardGoesOn),
            DynamicTest.dynamicTest("digest-state", ReleasedIT::theDigestRemembersWhomItTold))
        .filter(test -> Files.exists(stored.resolve(test.getDisplayName())));
  }

  private static void theGuardGoesOn() throws IOException {
    Site guard = install("guard");
    Path state = guard.tree().resolve("guard");
    copy("guard-state", state);
    Run pass =
        guard
            .set("guard.state_dir", state)
            .set("guard.policies", "[{name: idle, warn_after: 1h, cancel_after: 2h}]")
            .jobstats("guard");

    assertThat(pass.exit()).as(pass.err()).isZero();
    assertThat(pass.err()).doesNotContain("as if nobody had been warned");
    // The steady clock goes on from the stored 1,803 s. A new state would start it at the uptime.
    assertThat(json(Files.readString(state.resolve("lab.json"))).at("steady").number().orElse(0))
        .isBetween(1_803_190.0, 1_803_190.0 + 120_000);
  }

  private static void theDigestRemembersWhomItTold() throws IOException {
    Site digest = install("digest");
    Path state = Files.createDirectory(digest.tree().resolve("digest"));
    // The admins' mail lists only those who were told in the last few weeks.
    Files.writeString(
        state.resolve("lab.json"),
        Files.readString(stored.resolve("digest-state/lab.json"))
            .replaceAll(
                "\"time\":\\d+",
                "\"time\":" + Instant.now().minus(Duration.ofDays(8)).getEpochSecond()));

    assertThat(digest.set("digest.state_dir", state).jobstats("digest", "--dry-run").checked())
        .containsPattern("root +no .*\\(1 mail\\) +1.1 +0.05");
  }

  @Test
  void theExampleConfigurationLoads() {
    Run run = site.jobstats("check", "--config", stored.resolve("config.example.yaml").toString());
    assertThat(run.out())
        .doesNotContainPattern("(?m)^fault +config")
        .containsPattern("(?m)^\\w+ +config");
  }

  @TestFactory
  Stream<DynamicTest> flagsKeysAndRoutesAreStillThere() {
    return expected.at("interface").members().entrySet().stream()
        .map(
            entry ->
                DynamicTest.dynamicTest(
                    entry.getKey(),
                    () ->
                        assertThat(today(entry.getKey()))
                            .containsAll(
                                entry.getValue().elements().stream()
                                    .map(name -> name.text().orElseThrow())
                                    .toList())));
  }

  /** Late, as it changes rows that the other tests read. */
  @Test
  @Order(Integer.MAX_VALUE)
  void theSpoolTheUndoFileAndTheBackfillsStateOpen() throws IOException {
    Site plain = install("plain");
    Mailbox mailbox = Mailbox.of(plain);
    lab.run("sh", "-c", "cp %s/spool/* %s".formatted(stored, plain.spool())).checked();
    lab.run(List.of(plain.bin("jobstats").toString(), "worker"), lab.environment(), "").checked();
    await().until(() -> lab.rows(5).getFirst().comment().equals("JS1:Short"));
    // 1,210 s on 4 cores, in the 600 s that the job ran, or the 585 s that later releases say it
    // was seen.
    assertThat(mailbox.awaitMails(1).getFirst())
        .contains("Slurm Job_id=1 Ended", release.equals("e50cbe0") ? "50%]" : "52%]");

    plain.run("jobstats-ingest", "", "--restore", stored + "/undo.jsonl").checked();
    assertThat(Json.of(lab.rows(1).getFirst().comment()))
        .isEqualTo(expected.at("restored_comment"));

    Path state = plain.tree().resolve("ingest-state");
    copy("ingest-state", state);
    // A pass fails if Prometheus has data on none of the cluster's jobs.
    new PastJobs(lab, prometheus).add(1, 1, 0);
    Run pass =
        plain.set("backfill.state_dir", state).run("jobstats-ingest", "", "-c", "lab", "--timer");
    assertThat(pass.exit()).as(pass.err()).isZero();
    assertThat(pass.err()).doesNotContain("damaged", "anew");
  }

  /** Copies of job 1 for advice on job.sh, which looks back only a year. */
  private static void addRecentRuns() throws IOException {
    Files.writeString(site.tree().resolve("job.sh"), "#!/bin/sh\n");
    lab.sql(
        """
        CREATE TEMPORARY TABLE run SELECT * FROM %1$s WHERE id_job = 1;
        UPDATE run SET job_name = 'job.sh', job_db_inx = 100, id_job = 100,
          time_end = UNIX_TIMESTAMP() - 600, time_start = time_end - 600,
          time_submit = time_start, time_eligible = time_start;
        """
                .formatted(lab.jobTable())
            + "UPDATE run SET job_db_inx = job_db_inx + 1, id_job = id_job + 1; INSERT INTO %s SELECT * FROM run;"
                .formatted(lab.jobTable())
                .repeat(3));
  }

  private static String uploadId() throws IOException {
    try (Stream<Path> files = Files.list(stored.resolve("web-state/uploads/0"))) {
      return files.findAny().orElseThrow().getFileName().toString().replaceFirst("\\..*", "");
    }
  }

  private static Set<String> today(String what) {
    Set<String> found = new TreeSet<>();
    if (what.equals("routes")) {
      api().get("/api/v1/routes").json().elements().stream()
          .map(
              route ->
                  route.at("method").text().orElseThrow()
                      + " "
                      + route.at("path").text().orElseThrow())
          .forEach(found::add);
    } else if (what.startsWith("flags of ")) {
      found.addAll(
          List.of(run(what.substring("flags of ".length()) + " --help").split("[^\\w-]+", -1)));
    } else {
      String source = what.substring("keys of ".length());
      addKeys("", source.startsWith("/") ? measured(source) : json(run(source)), found);
    }
    return found;
  }

  /** A busy server first answers without the notes. */
  private static Json measured(String target) {
    return await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> api().get(target).json(), answer -> answer.at("measuring") != Json.Word.TRUE);
  }

  private static void addKeys(String path, Json value, Set<String> keys) {
    value.elements().forEach(element -> addKeys(path + "[]", element, keys));
    value
        .members()
        .forEach(
            (key, member) -> {
              keys.add(path + "." + key);
              addKeys(path + "." + key, member, keys);
            });
  }

  private static Site install(String name) {
    return lab.install(name)
        .configure(prometheus.url(), Duration.ofSeconds(30))
        .set("carbon.intensity", 200)
        .set("energy.pue", 1.2)
        .set("energy.cpu_profiles", "[{name: x, cores: 64, tdp: 225}]");
  }

  private static void copy(String name, Path target) {
    lab.run("cp", "-r", stored.resolve(name).toString(), target.toString()).checked();
  }

  private static Json answer(String name) {
    return expected.at("answers").at(name);
  }

  private static Visitor api() {
    return explorer.stranger().withKey("root", expected.at("api_key").text().orElseThrow());
  }

  private static String jobstats(String words) {
    return run("jobstats " + words);
  }

  private static String run(String line) {
    List<String> command = new ArrayList<>(List.of("env", "--chdir=" + site.tree()));
    command.addAll(List.of((site.bin("") + "/" + line).split(" ", -1)));
    return lab.run(command, Map.of("HOME", site.tree().toString(), "TZ", "UTC"), "").checked();
  }
}
