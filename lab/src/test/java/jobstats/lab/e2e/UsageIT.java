package jobstats.lab.e2e;

import static jobstats.lab.e2e.UsageRows.GONE;
import static jobstats.lab.e2e.UsageRows.add;
import static jobstats.lab.e2e.UsageRows.plain;
import static jobstats.lab.e2e.UsageRows.summary;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.lab.cluster.FreePorts;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.web.Explorer;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Usage from sacct and from the server, on a cluster of its own. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@OwnCluster
class UsageIT {
  private static final Lab LAB = Lab.start();
  private static final long HOUR = 3600;

  private static final long MARCH = LocalDate.of(2026, 3, 1).atStartOfDay(Lab.ZONE).toEpochSecond();
  private static final String SPRING = "-S 2026-02-01 -E 2026-04-01";

  /** Users that every Linux host has. */
  private static final String ALICE = "daemon";

  private static final String BOB = "bin";
  private static final String PI = "sys";
  private static final String COORDINATOR = "games";

  private static Site alone;
  private static Site served;
  private static Explorer explorer;

  @BeforeAll
  static void makeJobs() {
    long now = Instant.now().getEpochSecond();
    for (String command :
        List.of(
            "add account physics,chemistry",
            "add account optics parent=physics",
            "add user " + ALICE + " account=optics",
            "add user " + BOB + "," + GONE + "," + COORDINATOR + " account=chemistry",
            "add coordinator account=chemistry names=" + COORDINATOR)) {
      LAB.run(("sacctmgr -i " + command).split(" ", -1)).checked();
    }
    // Ten hours on 4 CPUs, which are 2 cores for energy, at a quarter. Of those hours, four lie in
    // February.
    add(LAB, 101, ALICE, MARCH - 4 * HOUR, 10 * HOUR, 0, summary(10 * HOUR, 0.25, -1), "");
    add(
        LAB,
        102,
        BOB,
        MARCH + 24 * HOUR,
        5 * HOUR,
        1,
        summary(5 * HOUR, 1, 0),
        ", j.`partition` = 'gpu', job_name = '<i>idle'");
    add(LAB, 103, GONE, MARCH + 48 * HOUR, HOUR, 0, "", "");
    add(LAB, 104, BOB, MARCH + 72 * HOUR, HOUR, 0, "", ", state = 1024");
    add(LAB, 104, BOB, MARCH + 74 * HOUR, 2 * HOUR, 0, "", "");
    add(LAB, 105, BOB, now - 30 * HOUR, 20 * HOUR, 1, summary(20 * HOUR, 1, 0), "");
    add(LAB, 106, ALICE, now - 30 * HOUR, 20 * HOUR, 0, summary(20 * HOUR, 1, -1), "");
    add(
        LAB,
        107,
        ALICE,
        now - 9 * 24 * HOUR,
        HOUR,
        0,
        "",
        ", time_end = 0, state = 1, timelimit = 20000");
    alone = site("alone");
    served =
        site("served")
            .set("server.managers", "[root]")
            .set("server.account_managers", "{Physics: [" + PI + "]}");
    explorer = new Explorer(LAB, served);
    awaitIndex(5);
  }

  @AfterAll
  static void stop() {
    explorer.close();
    LAB.close();
  }

  @Test
  @Order(1)
  void aJobIsSplitBetweenItsMonths() {
    List<Json> months = usage(alone, "-u " + ALICE + " " + SPRING + " --by month");

    assertThat(months)
        .map(
            month ->
                Stream.of(
                        "month",
                        "jobs",
                        "core_hours",
                        "used_core_hours",
                        "wasted_core_hours",
                        "energy_kwh",
                        "emissions_g",
                        "cost")
                    .map(key -> plain(month.at(key)))
                    .toList())
        .containsExactly(
            List.of("2026-02", "1", "16", "4", "12", "0.036", "7.2", "0.16"),
            List.of("2026-03", "0", "24", "6", "18", "0.054", "10.8", "0.24"));
    assertThat(usage(alone, "-a " + SPRING + " --by user"))
        .map(
            user ->
                Stream.of(
                        "user",
                        "jobs",
                        "wasted_core_hours",
                        "wasted_gpu_hours",
                        "measured_core_percent",
                        "cost")
                    .map(key -> plain(user.at(key)))
                    .toList())
        .containsExactly(
            List.of(BOB, "3", "0", "5", "62.5", "10.12"),
            List.of(ALICE, "1", "30", "0", "100", "0.4"),
            List.of(GONE, "1", "null", "0", "0", "0.04"));
  }

  @ParameterizedTest
  @Order(2)
  @ValueSource(strings = {"user", "account,month", "partition,qos", "gpu_model,day", "week"})
  void theCommandTheApiAndThePageAgree(String by) {
    List<Json> fromSacct = usage(alone, "-a " + SPRING + " --by " + by);
    Run asked = served.jobstats(("usage -j -a " + SPRING + " --by " + by).split(" ", -1));
    String arguments = "?from=2026-02-01&to=2026-03-31&by=" + by;

    assertThat(asked.err()).isEmpty();
    assertThat(JsonReader.read(asked.checked(), "usage").elements()).isEqualTo(fromSacct);
    assertThat(
            explorer
                .shellOf("root")
                .get("/api/v1/usage" + arguments)
                .json()
                .at("groups")
                .elements())
        .isEqualTo(fromSacct);
    String page = explorer.browserOf("root").get("/usage" + arguments).text();
    assertThat(
            Pattern.compile("data-label=\"Core-hours\">([\\d.]+)<")
                .matcher(page)
                .results()
                .map(cell -> Double.parseDouble(cell.group(1))))
        .isEqualTo(
            fromSacct.stream()
                .map(group -> group.at("core_hours").number().orElseThrow())
                .toList());
  }

  @Test
  @Order(3)
  void aRunningJobCountsAndTheCentreHasOneFigure() {
    for (Site site : List.of(alone, served)) {
      assertThat(
              usage(site, "-u " + ALICE + " -S now-5days -E now-3days")
                  .getFirst()
                  .at("core_hours")
                  .number())
          .hasValue(4 * 48);
      // Two nodes of 64 CPUs and 4 GPUs for a day, of which a job held 24 core-hours. The idle
      // energy counts a core's two threads as one core.
      assertThat(site.jobstats("usage", "-a", "-S", "2026-03-01", "-E", "2026-03-02").checked())
          .contains(
              "0.8% of 3,072 core-hours allocated, and 0.2% really used", "0% of 192 GPU-hours")
          .containsPattern("Energy of idle nodes +about 13.3 kWh")
          .containsPattern("Energy in all +about 13.4 kWh");
      assertThat(site.jobstats(("usage -a " + SPRING + " --format html").split(" ", -1)).checked())
          .contains(
              "Usage of lab",
              "2026-02-01 to 2026-03-31",
              "<svg",
              "&lt;i&gt;idle",
              "Ask only for the GPUs",
              "Energy of idle nodes")
          .doesNotContain("<i>", "<script", "http");
    }
  }

  @Test
  @Order(4)
  void eachSeesTheirOwnAndTheAccountsThatTheyManage() {
    Map.of(
            ALICE,
            List.of(ALICE),
            PI,
            List.of(ALICE),
            COORDINATOR,
            List.of(BOB, GONE),
            "nobody",
            List.<String>of())
        .forEach(
            (viewer, users) ->
                assertThat(
                        explorer
                            .shellOf(viewer)
                            .get("/api/v1/usage?from=2026-02-01&to=2026-03-31&by=user")
                            .json()
                            .at("groups")
                            .elements())
                    .as(viewer)
                    .map(group -> plain(group.at("user")))
                    .isEqualTo(users));
    assertThat(
            List.of(
                explorer.shellOf(PI).get("/api/v1/jobs/101").status(),
                explorer.shellOf(PI).get("/api/v1/jobs/102").status()))
        .containsExactly(200, 404);
    assertThat(explorer.shellOf(PI).get("/api/v1/usage?user=" + BOB).json().at("groups").elements())
        .isEmpty();
    assertThat(
            explorer
                .browserOf(COORDINATOR)
                .get("/usage?from=2026-02-01&to=2026-03-31&user=" + BOB)
                .text())
        .contains("href=\"/jobs/102?");
  }

  @Test
  @Order(4)
  void sacctNarrowsACoordinatorsAnswerOnlyBeyondTheirAccounts() {
    assertThat(coordinatorsUsage("chemistry").err()).doesNotContain("narrowed");
    assertThat(coordinatorsUsage("chemistry").checked()).contains(BOB);
    assertThat(coordinatorsUsage("chemistry,physics").err()).contains("was narrowed");
  }

  private static Run coordinatorsUsage(String accounts) {
    String command =
        "setpriv --reuid=%s --regid=nogroup --clear-groups %s usage --by user -A %s %s"
            .formatted(COORDINATOR, alone.bin("jobstats"), accounts, SPRING);
    return LAB.run(command.split(" ", -1));
  }

  @Test
  @Order(5)
  void theJobsPageHasTheJobsOfList() {
    for (String first : List.of("2026-02-28", "2026-03-04")) {
      for (boolean every : List.of(false, true)) {
        String list =
            alone
                .jobstats(
                    ("list -a -S "
                            + first
                            + " -E "
                            + first
                            + "T23:59:59 --format csv"
                            + (every ? " -D" : ""))
                        .split(" ", -1))
                .checked();
        String page =
            explorer
                .browserOf("root")
                .get("/jobs?user=*&from=" + first + "&to=" + first + (every ? "&attempts=all" : ""))
                .text();
        assertThat(Pattern.compile("<b>(\\d+)</b>").matcher(page).results().map(id -> id.group(1)))
            .isNotEmpty()
            .containsExactlyInAnyOrderElementsOf(
                list.lines().skip(1).map(line -> line.split(",", -1)[0]).toList());
      }
    }
  }

  private static Site site(String name) {
    return LAB.install(name)
        .configure(URI.create("http://127.0.0.1:" + FreePorts.block(1)), JobMix.SAMPLING_PERIOD)
        .set("carbon.intensity", 200)
        .set("energy", "{pue: 1.2, cpu_profiles: [{name: made, cores: 96, tdp: 360}]}")
        .set("usage", "{currency: EUR, rates: {default: {core_hour: 0.01}, gpu: {gpu_hour: 2}}}");
  }

  private static Json spring() {
    return explorer.shellOf("root").get("/api/v1/usage?from=2026-02-01&to=2026-03-31").json();
  }

  private static ConditionFactory soon() {
    return Awaitility.await().atMost(Duration.ofMinutes(1));
  }

  @Test
  void anExportRefusesASelectionThatItWouldIgnore() {
    for (String option : List.of("-S2026-01-01", "-E2026-01-01", "-ubob", "-Aphysics", "-rmain")) {
      Run refused = alone.jobstats("usage", "--export", "unwritten.parquet", option);

      assertThat(refused.exit()).isEqualTo(2);
      assertThat(refused.err()).contains("takes no selection");
    }
  }

  private static void awaitIndex(int jobs) {
    soon()
        .until(
            UsageIT::spring,
            answer ->
                answer.at("complete") == Json.Word.TRUE
                    && answer.at("total").at("jobs").equals(Json.of(jobs)));
  }

  private static List<Json> usage(Site site, String arguments) {
    return JsonReader.read(
            site.jobstats(("usage -j " + arguments).split(" ", -1)).checked(), "usage")
        .elements();
  }
}
