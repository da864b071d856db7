package jobstats.lab.e2e;

import static jobstats.lab.e2e.SharedLab.lab;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jobstats.lab.cluster.Site;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** {@code jobstats ID} as people read it. */
@Execution(ExecutionMode.CONCURRENT)
class TextReportIT {
  @AutoClose private final Site site = SharedLab.siteForPastJobs();

  @Test
  void aShortJobIsReportedFromSlurmsOwnCounts() {
    long id =
        lab()
            .submit(
                "while ((SECONDS < 2)); do :; done # the script",
                "--job-name=a\u001b[2J|\nb",
                "--mem=100M");
    lab().awaitEnd(id);

    SharedLab.soon()
        .untilAsserted(
            () ->
                assertThat(site.jobstats("" + id, "-B").checked())
                    .contains(
                        "Job Name: a\\x1b[2J|\\nb\n",
                        "Slurm's own counts",
                        "CPU Memory: 100MB",
                        "done # the script")
                    .containsPattern("CPU utilization +\\[[| ]+[1-9]\\d*%]")
                    .doesNotContain("\u001b"));
  }

  @Test
  void aStepThatCrashesIsNamedAndOneThatTheEndCancelsIsNot() {
    long id =
        lab()
            .submit(
                """
                ulimit -c 0
                srun -J fine true
                srun -J crash sh -c 'kill -SEGV $$'
                srun -J wrong sh -c 'exit 2'
                flag=$(mktemp -u)
                srun -J left sh -c ": >$flag; exec sleep 100" &
                until rm $flag 2>/dev/null; do sleep 0.1; done
                """,
                "--mem=100M");
    lab().awaitEnd(id);
    SharedLab.soon()
        .untilAsserted(
            () ->
                assertThat(site.jobstats("" + id).checked().replaceAll("\\s+", " "))
                    .contains(
                        "State: COMPLETED",
                        "Step 1 (crash) failed with signal 11 (SIGSEGV: a segmentation fault). In"
                            + " all, 2 of 4 steps")
                    .containsPattern(
                        "0 fine .* 0 1 crash .* SIGSEGV 2 wrong .* 2 3 left .* cancelled"));
    assertThat(site.jobstats("" + id, "--debug").err().lines())
        .filteredOn(line -> line.contains("sacct ") && line.contains("--jobs="))
        .hasSize(1);
  }

  @Test
  @Tag("full")
  void aStepThatASignalEndedIsNamed() {
    String ranks =
        "srun -K1 -O -n2 -J ranks sh -c '[ $SLURM_PROCID = 1 ] && exit 1; exec sleep 100'";
    Map<String, String> notes =
        Map.of(
            ranks + "; sleep 2",
            "Step 0 (ranks) failed with",
            ranks,
            "The first step to fail was 0 (ranks), with",
            "srun -J killed sh -c 'kill -KILL $$'; sleep 2",
            "Step 0 (killed) failed with signal 9");
    Map<Long, String> jobs = new HashMap<>();
    notes.forEach((script, note) -> jobs.put(lab().submit(script, "--mem=100M"), note));
    jobs.forEach(
        (id, note) -> {
          lab().awaitEnd(id);
          SharedLab.soon()
              .untilAsserted(
                  () ->
                      assertThat(site.jobstats("" + id).checked().replaceAll("\\s+", " "))
                          .contains(note, "-K or KillOnBadExit"));
        });
  }

  @Test
  void aJobWithASummaryHasItsStepsOnRequest() {
    MadeJob job = MadeJob.lasting(3600).insert().step(0, 0, 3600, 14_000, 1, MadeJob.GB);
    SharedLab.set(
        job.id,
        "admin_comment",
        Comments.pack(
            """
            {"nodes":{"n1":{"total_memory":8000000000,"used_memory":7000000000,"total_time":14000,"cpus":4}},"total_time":3600,"gpus":0}\
            """));
    assertThat(site.jobstats("" + job.id).checked()).doesNotContain("Steps");
    assertThat(site.jobstats("" + job.id, "--steps").checked())
        .containsPattern("0 +step +01:00:00 +03:53:20 +1GB +0\n");
  }

  @Test
  void anArrayHasARowForEachTaskAndATaskItsOwnReport() {
    long id = lab().submit("true", "--array=1-3", "--mem=10M");
    lab()
        .awaitRows(
            id, "ends", rows -> rows.size() == 3 && rows.stream().allMatch(row -> row.end() > 0));

    assertThat(site.jobstats("" + id).checked())
        .contains("State: 3 COMPLETED")
        .containsSubsequence("\n  " + id + "_1 ", "\n  " + id + "_2 ", "\n  " + id + "_3 ");
    assertThat(site.jobstats(id + "_3").checked()).contains("Job ID: " + id + "_3\n");
  }

  @Test
  void aMeasuredJobHasMetersAndATimeline() {
    String report = site.jobstats("" + SharedLab.pastJob().id(), "--timeline").checked();

    for (String label :
        List.of("CPU utilization", "CPU memory usage", "GPU utilization", "GPU memory usage")) {
      assertThat(report)
          .containsPattern(label + " +\\[[| ]+\\d+%]\n")
          .containsPattern(label + " +\\[.{50}] max \\d+%\n");
    }
    assertThat(report).contains("p0 (GPU ", "p1 (GPU ").doesNotContain("incomplete");
  }

  @Test
  void energyIsShownWhereTheSiteCanTellIt() {
    String id = "" + SharedLab.pastJob().id();
    assertThat(site.jobstats(id).checked()).doesNotContain("Energy");

    site.set("energy.cpu_profiles", "[{name: test, cores: 4, tdp: 100}]")
        .set("carbon.intensity", 200);
    assertThat(site.jobstats(id).checked())
        .containsPattern("Energy: .*Wh \\(.*estimated")
        .contains("at 200 g/kWh");
  }

  @Test
  void colourIsForATerminalThatWantsIt() {
    String command = site.bin("jobstats") + " " + SharedLab.pastJob().id();

    assertThat(onTerminal(command)).contains("\u001b[1m");
    for (String plain : List.of(command + " -n", "NO_COLOR=1 " + command, command + " | cat")) {
      assertThat(onTerminal(plain)).contains("Overall Utilization").doesNotContain("\u001b");
    }
  }

  @Test
  void neitherABrokenRuleNorAnUnknownIdCostsTheReport() {
    site.set("notes.low_cpu", "{severity: fatal}");
    var run = site.jobstats("" + SharedLab.pastJob().id(), "999999");

    assertThat(run.out()).contains("Overall Utilization");
    assertThat(run.err())
        .containsPattern("config.yaml:\\d+: notes.low_cpu.severity")
        .contains("Slurm knows no job 999999");
    assertThat(run.exit()).isEqualTo(1);
  }

  private String onTerminal(String command) {
    return lab()
        .run("env", "-u", "NO_COLOR", "TERM=xterm", "script", "-qec", command, "/dev/null")
        .checked();
  }
}
