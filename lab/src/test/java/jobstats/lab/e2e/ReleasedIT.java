package jobstats.lab.e2e;

import static jobstats.lab.e2e.Comments.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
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
import jobstats.lab.web.Explorer;
import jobstats.lab.web.Visitor;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestMethodOrder;

/** What a release stored opens with the same answers, and its interface is still there. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ReleasedIT {
  private static final Path STORED =
      Checkout.root().resolve("lab/src/test/resources/released/e50cbe0");
  private static final String MODEL =
      """
      start: 2026-01-01
      usage_patterns: [{name: p, hourly_starts: [1], steps: [{name: s, duration: 20m}]}]
      """;

  private static Lab lab;
  private static MetricsServer prometheus;
  private static Site site;
  private static Explorer explorer;
  private static Json expected;

  @BeforeAll
  static void install() throws IOException {
    expected = json(Files.readString(STORED.resolve("expected.json")));
    lab = Lab.start();
    prometheus = MetricsServer.start();
    lab.sql(Files.readString(STORED.resolve("jobs.sql")));
    lab.sql(
        "CREATE DATABASE jobstats; USE jobstats; SET foreign_key_checks = 0;"
            + Files.readString(STORED.resolve("external.sql")));
    site =
        install("released")
            .set("external_database.option_file", lab.optionFile())
            .set("external_database.mirror_to_admin_comment", true)
            .set("server.uploads", "{}");
    copy("web-state", site.tree().resolve("state"));
    copy("guilt", site.tree().resolve(".guilt"));
    Files.writeString(site.tree().resolve("model.yaml"), MODEL);
    explorer = new Explorer(lab, site);
  }

  @AfterAll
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
  void keysTagsAndUploadsOpen() {
    long tagged = (long) expected.at("tagged_job").number().orElseThrow();
    assertThat(api().get("/api/v1/jobs/" + tagged).json().at("phases")).isEqualTo(answer("phases"));
    Visitor browser = explorer.browserOf("root");
    assertThat(browser.get("/bundles").text()).contains("kept.tar.gz");
    assertThat(browser.get("/bundles/view?id=446d4443-6400-446b-adf4-973204ffb8d0").text())
        .contains("44 Wh");
  }

  @Test
  void theExampleConfigurationLoads() {
    Run run = site.jobstats("check", "--config", STORED.resolve("config.example.yaml").toString());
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
    lab.run("sh", "-c", "cp %s/spool/* %s".formatted(STORED, plain.spool())).checked();
    lab.run(List.of(plain.bin("jobstats").toString(), "worker"), lab.environment(), "").checked();
    await().until(() -> lab.rows(5).getFirst().comment().equals("JS1:Short"));
    assertThat(mailbox.awaitMails(1).getFirst()).contains("Slurm Job_id=1 Ended", "50%]");

    plain.run("jobstats-ingest", "", "--restore", STORED + "/undo.jsonl").checked();
    assertThat(Json.of(lab.rows(1).getFirst().comment()))
        .isEqualTo(expected.at("restored_comment"));

    Path state = plain.tree().resolve("ingest-state");
    copy("ingest-state", state);
    Run pass =
        plain.set("backfill.state_dir", state).run("jobstats-ingest", "", "-c", "lab", "--timer");
    assertThat(pass.exit()).isZero();
    assertThat(pass.err()).doesNotContain("damaged", "anew");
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
      addKeys("", source.startsWith("/") ? api().get(source).json() : json(run(source)), found);
    }
    return found;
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
    lab.run("cp", "-r", STORED.resolve(name).toString(), target.toString()).checked();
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
