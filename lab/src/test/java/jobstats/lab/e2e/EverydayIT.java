package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.stream.Stream;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a user types first, and what a hang leaves in a summary. */
class EverydayIT {
  @AutoClose private final Site site = SharedLab.siteForPastJobs();

  @Test
  void aHangIsStoredAndOutlivesItsSamples() {
    MadeJob job =
        MadeJob.lasting(86_400)
            .holding(1, 24, 1)
            .with("state", 6)
            .with("timelimit", 1440)
            .cgroup(
                1,
                24,
                time -> 24.0 * (double) Math.min(time, 3600) + 0.01 * (double) time,
                _ -> 1e9)
            .gpu(time -> time < 3600 ? 95 : 0)
            .insert();
    site.epilog(job.id).checked();
    assertThat(Comments.figures(Comments.unpack(SharedLab.awaitComment(job.id))))
        .containsEntry("idle_after/cpu", 3607.0)
        .containsEntry("idle_after/gpu", 3577.0);

    site.set("prometheus.exporters", "[]");
    assertThat(site.jobstats(Long.toString(job.id)).checked())
        .contains("no activity after 01:00")
        .doesNotContain("#SBATCH", "serial");
  }

  @Test
  void aGpuStuckAtOnePercentHasHungOnlyIfAPolicyCallsThatIdle() {
    MadeJob job =
        MadeJob.lasting(7200)
            .holding(1, 4, 1)
            .with("state", 6)
            .with("timelimit", 120)
            .cgroup(1, 4, time -> 4.0 * (double) Math.min(time, 3600), _ -> 1e9)
            .gpu(time -> time < 3600 ? 95 : 1)
            .insert();

    assertThat(site.jobstats(Long.toString(job.id)).checked()).doesNotContain("hung");

    site.set("guard.policies", "[{name: all, warn_after: 1h, idle_load: 1}]");
    assertThat(site.jobstats(Long.toString(job.id)).checked()).contains("hung");
  }

  @Test
  void runsWithoutSummariesAreAdvisedOnBySlurmsCounts(@TempDir Path directory) throws IOException {
    String name = "counted" + SharedLab.pastIds(1);
    long id = 0;
    for (int run = 0; run < 5; run++) {
      id =
          MadeJob.lasting(3600)
              .holding(1, 4, 0)
              .with("job_name", name)
              .insert()
              .step(0, 0, 3600, 3600, 4, 3.0 * (1 << 30))
              .id;
    }
    Path script =
        Files.writeString(directory.resolve(name), "#!/bin/sh\n#SBATCH --mem=16000M\nwork\n");
    // Slurm's counts can miss a short peak, so their margin is wider than a summary's.
    assertThat(site.jobstats("advise", script.toString(), "--print").checked())
        .contains("--mem=5G");
    assertThat(site.jobstats(Long.toString(id)).checked()).contains("#SBATCH --mem=5G");
  }

  @Test
  void missingSamplesAreNoHang() {
    MadeJob job =
        MadeJob.lasting(7200)
            .with("state", 6)
            .scrapedAt(7, time -> time < 3600)
            .cgroup(1, 4, time -> 4.0 * (double) time, _ -> 1e9)
            .insert();
    assertThat(site.jobstats(Long.toString(job.id)).checked())
        .contains("incomplete")
        .doesNotContain("no activity");
  }

  @Test
  void listFoldsArraysAndTakesNamesAndATop() {
    long array = SharedLab.pastIds(1);
    String name = "folded" + array;
    for (int task = 0; task < 5; task++) {
      MadeJob.lasting(3600)
          .with("job_name", name)
          .with("id_array_job", array)
          .with("id_array_task", task)
          .with("state", task == 0 ? 5 : 3)
          .with("admin_comment", idle(4))
          .insert();
    }
    MadeJob wide =
        MadeJob.lasting(3600)
            .holding(1, 8, 0)
            .with("job_name", name)
            .with("admin_comment", idle(8))
            .insert();

    assertThat(list("--name", name).lines())
        .hasSize(4)
        .anyMatch(line -> line.matches(array + "_\\[5 tasks].*1 failed.* 20\\.0 +20\\.0 .*"));
    assertThat(list("--name", name, "--all-tasks").lines()).hasSize(8);
    assertThat(Comments.json(list("--name", name, "-j")).elements()).hasSize(6);
    assertThat(Comments.json(list("--name", name, "-j", "--top", "1")).elements())
        .singleElement()
        .matches(row -> row.at("raw_id").number().orElse(0) == (double) wide.id);
    assertThat(list("-j", Long.toString(wide.id)).lines()).hasSize(3);
  }

  @Test
  void slipsGetAMessageThatHelps() {
    assertThat(site.jobstats("list", "-S", "yesterday").err()).contains("yesterday", "now-1days");
    assertThat(site.jobstats("list", "-A", "rot").err())
        .contains("no account", "Did you mean root?");
    assertThat(site.jobstats("lsit"))
        .matches(run -> run.exit() == 2 && run.err().contains("Did you mean `jobstats list`?"));
    assertThat(site.jobstats("help").checked()).contains("advise", "list");
    assertThat(site.jobstats("help", "advise").checked()).contains("--backtest");
  }

  @Test
  void whatWasCancelledInTheQueueIsSaidToBe() {
    Lab lab = SharedLab.lab();
    long held = lab.submit("true", "--hold", "--array=1-4");
    long again = lab.submit("sleep 300", "--requeue");
    lab.awaitStart(again);
    lab.run("scontrol", "requeuehold", Long.toString(again)).checked();
    lab.awaitRows(again, "is requeued", rows -> rows.getFirst().ended());
    SharedLab.soon()
        .until(
            () ->
                lab.run("squeue", "-h", "-o", "%T", "-j", Long.toString(again))
                    .out()
                    .contains("PENDING"));
    lab.run("scancel", Long.toString(held), Long.toString(again)).checked();

    SharedLab.soon()
        .untilAsserted(
            () -> {
              assertThat(site.jobstats(Long.toString(held)).err()).contains("never started");
              assertThat(site.jobstats(Long.toString(again)).out())
                  .containsSubsequence(
                      "State: REQUEUED", "Then: CANCELLED while back in the queue");
            });
  }

  @Test
  void inADeletedDirectoryACommandSaysSoAndTheEpilogGoesOn() {
    site.set("epilog.start_worker", false);
    String script =
        "cd \"$(mktemp -d)\" && rmdir \"$PWD\" && SLURM_JOB_ID=7 SLURM_CLUSTER_NAME=lab exec"
            + " \"$@\"";
    Function<String, Run> run =
        program -> SharedLab.lab().run("sh", "-c", script, "sh", site.bin(program).toString());

    assertThat(run.apply("jobstats").err()).hasLineCount(1).contains("no longer exists");
    assertThat(run.apply("jobstats-epilog").err()).isEmpty();
    assertThat(site.spool()).isDirectoryContaining("glob:**.task");
  }

  @Test
  void aloneItReportsTheLatestJob() {
    try (Lab own = Lab.start()) {
      Site alone =
          own.install("alone")
              .set("slurm.conf", own.variable("SLURM_CONF"))
              .set("prometheus.exporters", "[]");
      assertThat(alone.jobstats()).matches(run -> run.exit() == 1 && run.err().contains("no job"));
      own.awaitEnd(own.submit("true"));
      long latest = own.submit("true");
      own.awaitEnd(latest);
      own.submit("true", "--hold");
      // sacct finds a quick job by its time only once its start has reached slurmdbd too.
      SharedLab.soon()
          .untilAsserted(
              () ->
                  assertThat(alone.jobstats().out())
                      .contains("Job ID: " + latest + "\n")
                      .isEqualTo(alone.jobstats("last").out()));
    }
  }

  private String list(String... options) {
    return site.jobstats(
            Stream.concat(Stream.of("list", "-a"), Stream.of(options)).toArray(String[]::new))
        .checked();
  }

  private static String idle(int cores) {
    return Comments.pack(
        "{\"nodes\":{\"n\":{\"total_time\":0,\"cpus\":"
            + cores
            + "}},\"total_time\":3600,\"gpus\":0}");
  }
}
