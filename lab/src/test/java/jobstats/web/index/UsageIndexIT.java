package jobstats.web.index;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.lab.cluster.Daemon;
import jobstats.lab.cluster.FreePorts;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.web.DuckDb;
import jobstats.lab.web.Explorer;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** One server's index through outages, purges and damage, as its users see it. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("full")
class UsageIndexIT {
  private static final Lab LAB = Lab.start();
  private static final MadeHistory HISTORY = new MadeHistory(LAB);
  private static final long HOUR = 3600;
  private static final long MARCH =
      LocalDate.of(2026, 3, 10).atStartOfDay(Lab.ZONE).toEpochSecond();
  private static final long MAY = LocalDate.of(2026, 5, 10).atStartOfDay(Lab.ZONE).toEpochSecond();
  private static final String SPRING = "from=2026-03-01&to=2026-05-31";
  private static final String LOSS = "may lack jobs that ended before 2026-05-10 02:00";

  private static Site site;
  private static Explorer explorer;

  @BeforeAll
  static void makeJobs() {
    HISTORY.add(101, MARCH, 5 * HOUR, 1);
    HISTORY.add(102, MAY, 2 * HOUR, 0);
    HISTORY.add(103, MAY + 240 * HOUR, HOUR, 0);
    site =
        LAB.install("index")
            .configure(URI.create("http://127.0.0.1:" + FreePorts.block(1)), JobMix.SAMPLING_PERIOD)
            .set("prometheus.exporters", "[]")
            .set("slurm.timeout", "3s")
            .set("energy", "{cpu_profiles: [{name: made, cores: 96, tdp: 360}]}")
            .set("server.managers", "[root]");
  }

  @AfterAll
  static void stop() {
    explorer.close();
    LAB.close();
  }

  @Test
  @Order(1)
  void jobsThatWereReadWhileSlurmWasDownAreReadAgain() {
    LAB.stop(Daemon.SLURMDBD);
    explorer = new Explorer(LAB, site);
    Json blind = awaitComplete();
    LAB.start(Daemon.SLURMDBD);

    assertThat(blind.at("total").at("energy_kwh")).isEqualTo(Json.Word.NULL);
    assertThat(blind.at("total").at("used_core_hours").number()).hasValue(8);
    soon().until(() -> total("energy_kwh") > 0 && total("used_core_hours") == 8);
  }

  @Test
  @Order(2)
  void duckDbIsLoadedFromTheTreeAndNotFromACopyInTmp() throws IOException {
    assertThat(Files.readAllLines(Path.of("/proc", "" + explorer.pid(), "maps")))
        .filteredOn(line -> line.contains("libduckdb"))
        .isNotEmpty()
        .allMatch(line -> line.contains("/lib/jars/"));
  }

  @Test
  @Order(3)
  void itFollowsASummaryThatComesAndGoesAndKeepsWhatIsPurged() {
    HISTORY.summarise(103, 1);
    soon().until(() -> total("used_core_hours") == 11);
    HISTORY.purge(MAY);
    HISTORY.comment(103, "");
    soon().until(() -> total("used_core_hours") == 8);
    Path parquet = site.tree().resolve("usage.parquet");
    site.jobstats("usage", "--export", parquet.toString()).checked();

    assertThat(total("gpu_hours")).isEqualTo(5);
    assertThat(DuckDb.run("", "SELECT gpu_hours FROM '" + parquet + "' WHERE job_id = '101'"))
        .isEqualTo("5.0");
  }

  @Test
  @Order(4)
  void aTruncatedFileIsRecoveredWithItsPurgedJobs() throws IOException {
    Json before = usage(SPRING).at("total");
    explorer.kill();
    assertThat(site.jobstats("usage", "-a").err()).contains("sacct");
    LAB.run("truncate", "--size=5000", file().toString()).checked();
    explorer = explorer.restarted();

    assertThat(awaitComplete().at("total")).isEqualTo(before);
    assertThat(explorer.log()).contains("is damaged", "has recovered 3 jobs");
  }

  @Test
  @Order(5)
  void changedSettingsReachTheJobsThatSlurmStillHas() {
    double march = kwh("from=2026-03-01&to=2026-03-31");
    double may = kwh("from=2026-05-01&to=2026-05-31");
    explorer.close();
    site.set("energy", "{cpu_profiles: [{name: made, cores: 96, tdp: 720}]}");
    explorer = explorer.restarted();

    awaitComplete();
    soon().until(() -> kwh("from=2026-05-01&to=2026-05-31") > 1.9 * may);
    assertThat(kwh("from=2026-03-01&to=2026-03-31")).isEqualTo(march);
  }

  @Test
  @Order(6)
  void aServerThatStartsWithoutSlurmsDatabaseAnswersFromItsFile() {
    Json before = usage(SPRING).at("total");
    explorer.close();
    LAB.stop(Daemon.MARIADB);
    try {
      explorer = explorer.restarted();
      Json stale =
          soon().until(() -> usage(SPRING), answer -> answer.at("caveat").text().isPresent());
      Run run = site.jobstats("usage", "-a", "-j", "-S", "2026-03-01", "-E", "2026-06-01");

      assertThat(stale.at("total")).isEqualTo(before);
      assertThat(List.of(stale.at("complete"), stale.at("filling"))).containsOnly(Json.Word.FALSE);
      assertThat(run.err()).contains("not current", "without the jobs that were running");
      assertThat(JsonReader.read(run.checked(), "usage").elements().getFirst().at("jobs"))
          .isEqualTo(Json.of(3));
    } finally {
      LAB.start(Daemon.MARIADB);
    }
    awaitComplete();
  }

  @Test
  @Order(7)
  void whatCannotBeRecoveredIsSaidEverywhereAndForGood() throws IOException {
    explorer.close();
    Files.writeString(file(), "damaged".repeat(5000));
    LAB.run("rm", "-r", file().resolveSibling("snapshot").toString()).checked();

    for (int start = 0; start < 2; start++) {
      explorer.close();
      explorer = explorer.restarted();
      soon().until(() -> usage("from=2026-05-11&to=2026-05-31").at("complete") == Json.Word.TRUE);

      Path parquet = site.tree().resolve(start + ".parquet");
      String exported = site.jobstats("usage", "--export", parquet.toString()).err();

      assertThat(total("jobs")).isEqualTo(2);
      assertThat(usage(SPRING).at("complete")).isEqualTo(Json.Word.FALSE);
      assertThat(
              List.of(
                  usage(SPRING).at("caveats").toString(),
                  exported,
                  DuckDb.run(
                      "", "SELECT decode(value) FROM parquet_kv_metadata('" + parquet + "')"),
                  explorer.browserOf("root").get("/usage?" + SPRING).text(),
                  site.jobstats("usage", "-a", "-S", "2026-03-01").err(),
                  site.jobstats("usage", "-a", "-S", "2026-03-01", "--format", "html").checked()))
          .allSatisfy(text -> assertThat(text).contains(LOSS));
    }
  }

  private static Path file() {
    return explorer.state().resolve("usage/usage.duckdb");
  }

  private static Json usage(String period) {
    return explorer.shellOf("root").ok("/api/v1/usage?" + period).json();
  }

  private static double total(String column) {
    return usage(SPRING).at("total").at(column).number().orElse(0);
  }

  private static double kwh(String period) {
    return usage(period).at("total").at("energy_kwh").number().orElseThrow();
  }

  private static Json awaitComplete() {
    return soon().until(() -> usage(SPRING), answer -> answer.at("complete") == Json.Word.TRUE);
  }

  private static ConditionFactory soon() {
    return Awaitility.await().atMost(Duration.ofMinutes(2)).pollInterval(Duration.ofMillis(500));
  }
}
