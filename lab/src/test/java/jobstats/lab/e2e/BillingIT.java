package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobScope;
import jobstats.core.config.Config;
import jobstats.core.job.Attempt;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.slurm.Runaways;
import jobstats.core.slurm.Slurm;
import jobstats.lab.cluster.Daemon;
import jobstats.lab.cluster.FreePorts;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.synthetic.Host;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;
import jobstats.lab.web.Explorer;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What a centre bills from: accounts in a tree, changing rates, and a second cluster whose
 * controller is down.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@OwnCluster
class BillingIT {
  private static final Lab LAB = Lab.start();
  private static final long HOUR = 3600;
  private static final long JULY = LocalDate.of(2026, 7, 1).atStartOfDay(Lab.ZONE).toEpochSecond();
  private static final String SUMMER = " -S 2026-06-01 -E 2026-08-01";
  private static final String DAYS = "from=2026-06-01&to=2026-07-31";
  private static final String DEAN = "sys";

  private static Site alone;
  private static Site served;
  private static Explorer explorer;

  @BeforeAll
  static void makeJobs() {
    for (String command :
        List.of(
            "add cluster far",
            "add account science,arts",
            "add account physics parent=science",
            "add account optics,closed parent=physics",
            "add user daemon account=optics,closed,arts")) {
      LAB.run(("sacctmgr -i " + command).split(" ", -1)).checked();
    }
    add("lab", 101, "optics", JULY - 4 * HOUR, 10, 60);
    add("lab", 102, "closed", JULY + 30 * HOUR, 1, 600);
    add("lab", 103, "arts", JULY + 50 * HOUR, 2, 6000);
    add("far", 101, "optics", JULY + 70 * HOUR, 5, 7);
    addTask(202, "nf-ALIGN_(s1)", "sbatch .command.run", "/scratch/1f");
    addTask(203, "nf-ALIGN_(s2)", "sbatch .command.run", "/scratch/2e");
    addTask(
        204,
        "3f0c1a52-6c1e-4b7a-9a55-0d2f8f1c7e11",
        "sbatch --comment rule_ALIGN_wildcards_a --wrap=x",
        "/scratch");
    addTask(205, "submitit", "sbatch /scratch/logs/submission_file.sh", "/scratch/sweep");
    addTask(206, "wrap", "sbatch --wrap=x", "/scratch");
    LAB.run("sacctmgr", "-i", "remove", "user", "daemon", "account=closed").checked();
    LAB.run("sacctmgr", "-i", "remove", "account", "closed").checked();
    alone = site("alone");
    served =
        site("served")
            .set("server.managers", "[root]")
            .set("server.account_managers", "{science: " + DEAN + "}");
    explorer = new Explorer(LAB, served);
    awaitIndex();
  }

  @AfterAll
  static void stop() {
    explorer.close();
    LAB.close();
  }

  @ParameterizedTest
  @Order(1)
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -A science --by account | account core_hours | closed 4; optics 40
          -A science --exact-account | jobs | ''
          -a --account-level 1 | account core_hours wait_median_seconds wait_p90_seconds | arts 8 6000 6000; science 44 60 600
          -a -c all --account-level 2 --by account,cluster | account cluster jobs | arts lab 1; physics far 1; physics lab 2
          -A physics -c lab,FAR --by cluster | cluster core_hours wait_median_seconds | far 20 7; lab 44 60
          -a -c far --by name | name memory_gb_hours wasted_memory_gb_hours | of optics 40 null
          -A optics --by month | month cost rates | 2026-06 16 before 2026-07-01T00:00+09:30; 2026-07 48 current
          -A optics | cost rates | 64 before 2026-07-01T00:00+09:30, current
          """)
  void sacctAndTheServerGiveTheRightTotals(String options, String columns, String lines) {
    for (Site site : List.of(alone, served)) {
      Run run = usage(site, "-j " + options);

      assertThat(figures(run, columns)).isEqualTo(lines);
      assertThat(run.err()).isEmpty();
    }
  }

  @Test
  @Order(1)
  void sacctAndTheServerKnowTheSameWorkloads() {
    for (Site site : List.of(alone, served)) {
      Run run =
          site.jobstats(
              "usage -j -a -c far --by workload --sort workload -S 2026-04-01 -E 2026-05-01"
                  .split(" ", -1));

      assertThat(figures(run, "workload jobs"))
          .contains(
              "ALIGN (Nextflow process) 2",
              "ALIGN (Snakemake rule) 1",
              "/scratch/sweep (submitit program) 1")
          .doesNotContain("wrap");
    }
  }

  @Test
  @Order(2)
  void aClientInAnotherZoneGetsItsOwnDaysFromTheServer() {
    Run run =
        LAB.run(
            List.of(
                served.bin("jobstats").toString(),
                "usage",
                "-j",
                "-A",
                "optics",
                "--by",
                "day",
                "-S",
                "2026-06-01",
                "-E",
                "2026-08-01"),
            Map.of("TZ", "UTC"),
            "");

    assertThat(figures(run, "day core_hours cost")).isEqualTo("2026-06-30 40 64");
    assertThat(run.err()).isEmpty();
  }

  @Test
  @Order(2)
  void aBareDateOfRatesIsTheSameMomentInEveryUsersZone() {
    Site site =
        site("bare-date")
            .set(
                "usage",
                "{rates: {default: {core_hour: 2}}, earlier_rates: [{until: 2026-07-01, rates:"
                    + " {}}]}");
    List<String> command =
        List.of(
            (site.bin("jobstats") + " usage -j -A optics -S 2026-06-01 -E 2026-08-01")
                .split(" ", -1));

    assertThat(
            Stream.of("Pacific/Auckland", "America/Denver")
                .map(
                    zone ->
                        LAB.run(
                            command,
                            Map.of("TZ", zone, "SLURM_CONF", LAB.variable("SLURM_CONF")),
                            ""))
                .map(run -> figures(run, "core_hours cost"))
                .distinct())
        .singleElement()
        .asString()
        .startsWith("40 ");
  }

  @Test
  @Order(3)
  void everyCostSaysItsRates() {
    String rates = "The rates before 2026-07-01T00:00+09:30: 1 a core-hour";
    for (Site site : List.of(alone, served)) {
      assertThat(usage(site, "-a").err()).contains(rates);
      assertThat(usage(site, "-a --format csv").err()).contains(rates);
      assertThat(usage(site, "-a -c all --format html").checked())
          .contains(rates, "Usage of ", "far");
    }
    assertThat(explorer.browserOf("root").get("/usage?cluster=all&by=cluster&" + DAYS).text())
        .contains(rates, ">far</a>", "Median wait");
  }

  @Test
  @Order(4)
  void aManagerIsToldWhenTheAnswerWasNarrowed() {
    Json own = explorer.shellOf(DEAN).get("/api/v1/usage?account=physics&" + DAYS).json();
    Json foreign = explorer.shellOf(DEAN).get("/api/v1/usage?account=arts,optics&" + DAYS).json();

    assertThat(List.of(own.at("narrowed"), own.at("complete"), own.at("total").at("jobs")))
        .containsExactly(Json.of(false), Json.of(true), Json.of(2));
    assertThat(List.of(foreign.at("narrowed"), foreign.at("total").at("jobs")))
        .containsExactly(Json.of(true), Json.of(1));
    assertThat(explorer.browserOf(DEAN).get("/usage?account=arts&" + DAYS).text())
        .contains("was narrowed", "You do not manage arts.");
    assertThat(
            List.of(
                explorer.shellOf("root").get("/api/v1/usage/report?account=phyiscs").text(),
                usage(alone, "-A phyiscs").err()))
        .allMatch(text -> text.contains("Did you mean physics?"));
  }

  @Test
  @Order(5)
  void eachJobHasItsWaitFromItsEligibleTime() {
    assertThat(figures(alone.jobstats("list", "--jobs", "102", "--format", "json"), "wait_seconds"))
        .isEqualTo("600");
    assertThat(alone.jobstats("102").checked()).contains("Queue Wait: 00:10:00");
    assertThat(explorer.shellOf("root").get("/api/v1/jobs/102").json().at("wait_seconds"))
        .isEqualTo(Json.of(600));
    assertThat(explorer.browserOf("root").get("/jobs/102").text())
        .contains("<dt>Waited</dt><dd>00:10:00");
  }

  @Test
  @Order(6)
  void aRunawayRowCountsUpToItsLimitAndIsMarkedEverywhere() {
    long start = Instant.now().getEpochSecond() - 200 * 24 * HOUR;
    add("lab", 9000, "arts", start, 1, 1);
    LAB.sql(
        "UPDATE lab_job_table SET time_end = 0, state = 1, timelimit = 180, id_user = 2, job_name ="
            + " 'lost' WHERE id_job = 9000");
    String usage = "usage -u bin -S now-300days";

    for (Site site : List.of(alone, served)) {
      Awaitility.await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () ->
                  figures(
                      site.jobstats((usage + " -j").split(" ", -1)),
                      "core_hours runaway_core_hours"),
              "12 12"::equals);
      assertThat(site.jobstats((usage + " --format csv").split(" ", -1)).err())
          .contains("12.0 core-hours are those of runaway jobs");
      assertThat(site.jobstats((usage + " --format html").split(" ", -1)).checked())
          .contains("of runaway jobs");
    }
    assertThat(
            figures(
                alone.jobstats("list", "-u", "bin", "--format", "json"), "state elapsed_seconds"))
        .isEqualTo("RUNAWAY 10800");
    assertThat(alone.jobstats("top", "-u", "bin").out()).contains("RUNAWAY");
    assertThat(alone.jobstats("9000").checked())
        .contains("State: RUNAWAY", "03:00:00 (its end is unknown)", "This is a runaway job");
    assertThat(explorer.shellOf("root").get("/api/v1/jobs/9000").json().at("state"))
        .isEqualTo(Json.of("RUNAWAY"));
    assertThat(explorer.browserOf("root").get("/jobs/9000").text()).contains("Runaway", "03:00:00");
    assertThat(alone.jobstats("check").out()).contains("1 runaway job: 9000.");
    LAB.sql("DELETE FROM lab_job_table WHERE id_job = 9000");
  }

  @Test
  @Order(7)
  void aJobThatTheControllerStillRunsIsNoRunawayHoweverLate() {
    long id = LAB.submit("sleep 600", "--partition=main", "--time=5");
    LAB.awaitStart(id);
    Config config = Config.load(Optional.of(alone.configFile()));
    Slurm slurm = new Slurm(config.slurm(), (_, _) -> {});
    Attempt real =
        Awaitility.await()
            .until(
                () ->
                    slurm
                        .jobs(Optional.empty(), InstantSource.system())
                        .attempts(JobQuery.running(JobScope.ofUser("root")), Detail.LISTED),
                jobs -> !jobs.isEmpty())
            .getFirst();
    Attempt late =
        new Attempt(
            real.job().until(real.job().start() + 50 * HOUR),
            real.details(),
            real.rows(),
            real.counts());

    assertThat(new Runaways(slurm, InstantSource.system()).checked(List.of(late)))
        .containsExactly(late);
    LAB.run("scancel", "" + id).checked();
    LAB.awaitEnd(id);
    assertThat(
            new Runaways(slurm, InstantSource.system())
                .checked(List.of(late))
                .getFirst()
                .job()
                .runSeconds())
        .isEqualTo(300);
  }

  @Test
  @Order(8)
  void adviceSaysHowLongJobsOfBothSizesWaited() throws IOException {
    long yesterday = Instant.now().getEpochSecond() - 30 * HOUR;
    for (int run = 1; run <= 20; run++) {
      add("lab", 2000 + run, "arts", yesterday - 2 * HOUR * run, 1, run * 600L);
      add("lab", 3000 + run, "arts", yesterday - 2 * HOUR * run, 1, run);
    }
    LAB.sql(
        "UPDATE lab_job_table SET timelimit = 1440, id_user = 0, job_name = 'train', `partition` ="
            + " 'main' WHERE id_job BETWEEN 2000 AND 2999; UPDATE lab_job_table SET timelimit ="
            + " 120, `partition` = 'main' WHERE id_job BETWEEN 3000 AND 3999");
    String script =
        Files.writeString(
                served.tree().resolve("train"),
                "#!/bin/sh\n#SBATCH -c 4 --mem=8G -t 24:00:00\ntrue\n")
            .toString();

    Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () ->
                assertThat(served.jobstats("advise", script).checked())
                    .contains(
                        "as it is now  00:20:00 to 03:00:00 (20 jobs)",
                        "as advised    00:00:02 to 00:00:18 (20 jobs)"));
    assertThat(
            JsonReader.read(served.jobstats("advise", "-j", script).checked(), "advice")
                .at("waits")
                .at("advised")
                .at("p90_seconds"))
        .isEqualTo(Json.of(18));
    assertThat(alone.jobstats("advise", script).checked()).doesNotContain("waited");
    assertThat(
            explorer
                .shellOf("bin")
                .get("/api/v1/waits?partition=main&cpus=4&time_minutes=120")
                .text())
        .as("one other user's jobs")
        .isEqualTo("{}\n");
  }

  @Test
  @Order(9)
  void noAnswerNeedsAController() {
    LAB.stop(Daemon.SLURMCTLD);
    explorer.kill();
    Run fallen = usage(served, "-A science --format html");
    explorer = explorer.restarted();
    awaitIndex();

    assertThat(fallen.checked())
        .contains("Usage of science on lab", "that it has purged are missing", "<dd>44.0</dd>");
    assertThat(figures(usage(served, "-j -a -c all --by cluster"), "cluster jobs"))
        .isEqualTo("far 1; lab 3");
  }

  @Test
  @Order(10)
  void whileSlurmdbdIsDownTheLastKnownTreeHoldsOrTheAnswerIsCalledPartial() {
    String science = "/api/v1/usage?account=science&" + DAYS;
    assertThat(explorer.shellOf("root").get(science).json().at("total").at("jobs"))
        .isEqualTo(Json.of(2));

    LAB.stop(Daemon.SLURMDBD);

    Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofSeconds(1))
        .until(() -> explorer.shellOf(DEAN).get(science).text().contains("may be partial"));
    assertThat(figures(usage(served, "-j -A science"), "core_hours")).isEqualTo("44");
    explorer.kill();
    explorer = explorer.restarted();
    awaitIndex();
    assertThat(usage(served, "-j -A science").err()).contains("may be partial");
    assertThat(explorer.shellOf("root").get(science).json().at("complete"))
        .isEqualTo(Json.of(false));
  }

  private static Site site(String name) {
    return LAB.install(name)
        .configure(URI.create("http://127.0.0.1:" + FreePorts.block(1)), JobMix.SAMPLING_PERIOD)
        .set(
            "usage",
            "{rates: {default: {core_hour: 2}}, earlier_rates: [{until: '2026-07-01T00:00+09:30',"
                + " rates: {default: {core_hour: 1}}}]}");
  }

  private static void awaitIndex() {
    Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                explorer
                        .shellOf("root")
                        .get("/api/v1/usage?cluster=all&" + DAYS)
                        .json()
                        .at("filling")
                    == Json.Word.FALSE);
  }

  private static Run usage(Site site, String options) {
    return site.jobstats(("usage " + options + SUMMER).split(" ", -1));
  }

  private static String figures(Run run, String columns) {
    return JsonReader.read(run.checked(), "usage").elements().stream()
        .map(
            line ->
                Stream.of(columns.split(" ", -1))
                    .map(column -> UsageRows.plain(line.at(column)))
                    .collect(Collectors.joining(" ")))
        .collect(Collectors.joining("; "));
  }

  /** On 4 CPUs with 8 GB. It was held for a day before it became eligible. */
  private static void add(
      String cluster, long id, String account, long start, long hours, long waited) {
    SyntheticJob job =
        new SyntheticJob(
            cluster, id, start, start + hours * HOUR, List.of(Host.named("n1")), 4, 0, id);
    LAB.sql(
        JobMix.of(job).inserts().getFirst()
            + "; UPDATE %1$s_job_table j, %1$s_assoc_table a SET j.id_assoc = a.id_assoc, j.account = a.acct, id_user = 1, job_name = 'of %2$s', tres_alloc = '1=4,2=8192,4=1', time_eligible = time_start - %3$d, time_submit = time_start - %3$d - 86400 WHERE a.user = 'daemon' AND a.acct = '%2$s' AND id_job = %4$d"
                .formatted(cluster, account, waited, id));
  }

  /** In spring, where no other test looks. */
  private static void addTask(long id, String name, String line, String directory) {
    add("far", id, "optics", JULY - 2000 * HOUR + id, 1, 1);
    LAB.sql(
        "UPDATE far_job_table SET job_name = '%s', submit_line = '%s', work_dir = '%s' WHERE id_job = %d"
            .formatted(name, line, directory, id));
  }
}
