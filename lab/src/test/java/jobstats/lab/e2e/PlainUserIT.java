package jobstats.lab.e2e;

import static jobstats.lab.e2e.Comments.json;
import static jobstats.lab.e2e.SharedLab.lab;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jobstats.core.json.Json;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands for those whom PrivateData and MaxQueryTimeRange bind, as they do not bind root. */
class PlainUserIT {
  private static final long DAY = 86_400;

  /** Users that every Debian has. */
  private static final String OWNER = "lp";

  private static final String OTHER = "news";
  private static final String OPERATOR = "backup";

  private static Site site;
  private static Path home;
  private static MadeJob threeWeeks;
  private static MadeJob others;

  @BeforeAll
  static void makeJobs() throws IOException {
    lab().run("sacctmgr", "-i", "add", "account", "alloys", "parent=materials").checked();
    String users = String.join(",", OWNER, OTHER, OPERATOR);
    lab().run("sacctmgr", "-i", "add", "user", users, "account=alloys").checked();
    lab().run("sacctmgr", "-i", "modify", "user", OPERATOR, "set", "adminlevel=operator").checked();
    site =
        SharedLab.siteForPastJobs()
            .set("prometheus.exporters", "[]")
            .set("carbon.intensity", 200)
            .set("energy.cpu_profiles", "[{name: made, cores: 96, tdp: 360}]");
    home = Files.createDirectory(site.tree().resolve("home"));
    lab().run("chown", OWNER, home.toString()).checked();

    // Its peak is in its last step, weeks after its first.
    threeWeeks = of(OWNER, MadeJob.endedAgo(40 * DAY, 21 * DAY)).insert();
    threeWeeks.step(0, 0, DAY, DAY, 1, MadeJob.GB);
    threeWeeks.step(1, 20 * DAY, 21 * DAY, DAY, 1, 8 * MadeJob.GB);
    MadeJob requeued = of(OWNER, MadeJob.endedAgo(30 * DAY, 3600)).with("state", 1024).insert();
    of(OWNER, requeued.next(15 * DAY, 3600)).with("state", 5).insert();
    long array = SharedLab.pastIds(1);
    for (int task = 0; task < 4; task++) {
      of(OWNER, MadeJob.endedAgo((29 - 9 * task) * DAY, 3600))
          .with("job_name", "sweep")
          .with("id_array_job", array)
          .with("id_array_task", task)
          .insert();
    }
    others = of(OTHER, MadeJob.endedAgo(20 * DAY, 3600)).holding(1, 4, 1).insert();
  }

  @AfterAll
  static void stop() {
    site.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          list                                   | 1
          list -S now-70days                     | 6
          list -S now-70days -D --steps          | 7
          list -S now-12weeks -E now-25days -D   | 3
          list -S now-70days -s failed           | 1
          list -S now-70days --name sweep        | 4
          usage -S now-70days --by account       | 1
          advise --backtest -S now-12days        | 2
          """)
  void aUserGetsWhatRootGetsOfThem(String words, int rows) {
    Json own = json(as(OWNER, words + " -j").checked());

    assertThat(own).isEqualTo(json(as("root", words + " -j -u " + OWNER).checked()));
    assertThat(own.elements()).hasSize(rows);
  }

  @Test
  void aLongJobHasAllItsSteps() {
    Json first = json(as(OWNER, "list -S now-70days -j").checked()).elements().getFirst();

    assertThat(first.at("job_id")).isEqualTo(Json.of("" + threeWeeks.id));
    assertThat(first.at("memory_efficiency").number().orElseThrow()).isBetween(51.0, 52.0);
  }

  @Test
  void theLatestJobIsFoundWeeksBack() {
    assertThat(as(OTHER, "").checked()).containsPattern("Job ID: " + others.id);
    assertThat(as(OWNER, "" + others.id).err()).contains("that you may see");
  }

  @Test
  void adviceKnowsRunsOfWeeksAgo() throws IOException {
    Path script = Files.writeString(home.resolve("sweep"), "#!/bin/sh\n#SBATCH --time=10:00:00\n");

    assertThat(json(as(OWNER, "advise -j " + script).checked()).at("runs")).isEqualTo(Json.of(4));
  }

  @Test
  void theLedgerTakesMonthsAndSaysHowManyItCan() {
    as(OWNER, "process --since 70d").checked();

    assertThat(json(as(OWNER, "ledger -j").checked()).at("jobs")).isEqualTo(Json.of(7));
    assertThat(as(OWNER, "process --past").err())
        .contains("MaxQueryTimeRange", "at most 2799 days");
  }

  @Test
  void ownJobsAreNeverTakenForTheClusters() {
    Run own = as(OWNER, "usage -a");
    assertThat(own.checked()).contains(OWNER).doesNotContain(OTHER, "allocated");
    assertThat(own.err()).contains("your own jobs");
    assertThat(as(OWNER, "usage -A alloys").err()).contains("your own jobs");
    assertThat(as(OWNER, "usage -A alloys --format html").checked())
        .contains("as far as its maker may see it");
    assertThat(as(OPERATOR, "usage -a -r main").checked()).contains(OWNER, OTHER, "allocated");

    site.set("digest.state_dir", home.resolve("digest"));
    for (String words : List.of("footprint -S now-30days --by user", "digest --dry-run")) {
      Run refused = as(OWNER, words);
      assertThat(refused.exit()).isOne();
      assertThat(refused.err()).contains("needs everyone's jobs", "Slurm operator");
    }
    assertThat(as(OPERATOR, "footprint -S now-30days --by user").checked()).contains(OTHER);
  }

  @Test
  void theOtherCommandsAnswer() {
    assertThat(as(OWNER, "gpus").checked()).contains("a100", "v100");
    assertThat(as(OWNER, "energy " + threeWeeks.id).checked()).contains("kWh");
    // PrivateData hides the list of accounts, so this one must not be called unknown.
    assertThat(as(OWNER, "list -A science").err()).contains("no job").doesNotContain("no account");
  }

  private static MadeJob of(String user, MadeJob job) {
    return job.ownedBy(user, "alloys");
  }

  private static Run as(String user, String words) {
    return lab()
        .run(
            Stream.concat(
                    Stream.of("setpriv", "--reuid=" + user, "--regid=" + user, "--clear-groups"),
                    Stream.of((site.bin("jobstats") + " " + words).strip().split(" ", -1)))
                .toList(),
            Map.of("HOME", home.toString()),
            "");
  }
}
