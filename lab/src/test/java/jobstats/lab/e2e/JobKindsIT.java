package jobstats.lab.e2e;

import static jobstats.lab.e2e.SharedLab.comment;
import static jobstats.lab.e2e.SharedLab.exporter;
import static jobstats.lab.e2e.SharedLab.lab;
import static jobstats.lab.e2e.SharedLab.site;
import static jobstats.lab.e2e.SharedLab.soon;
import static jobstats.lab.e2e.SharedLab.submit;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import jobstats.lab.cluster.JobRow;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Real jobs through Slurm, the native epilog and Prometheus: each row gets its own summary. */
@Execution(ExecutionMode.CONCURRENT)
class JobKindsIT {
  @AutoClose private final Site site = site();

  @Test
  void plainJobHasTheCpuTimeAndMemoryThatItUsed() {
    long id =
        submit(
            site,
            "held=$(head -c 20M /dev/zero | tr '\\0' x); while (($(cut -d' ' -f14 /proc/$$/stat) <"
                + " 100)); do for i in {1..20000}; do :; done; done; sleep 6",
            "--mem=300M",
            "--cpus-per-task=2",
            "--nodelist=n1");

    Map<String, Double> figures = figures(summarised(id, 1).getFirst());
    assertThat(figures)
        .containsEntry("nodes/n1/cpus", 2.0)
        .containsEntry("nodes/n1/total_memory", 300.0 * (1 << 20))
        .containsEntry("gpus", 0.0);
    assertThat(figures.get("nodes/n1/total_time")).isBetween(1.0, 5.0);
    assertThat(figures.get("nodes/n1/used_memory")).isBetween(20e6, 150e6);
  }

  @Test
  void gpuJobOnTwoNodes() {
    JobRow row =
        summarised(submit(site, "srun sleep 7", "--nodes=2", "--gres=gpu:2"), 1).getFirst();

    assertThat(figures(row))
        .containsEntry("gpus", 4.0)
        .containsKeys("nodes/n1/cpus", "nodes/n2/cpus");
  }

  @Test
  void everyArrayTaskHasItsOwnAlsoTheOneWithTheArraysRawId() {
    long id = submit(site, "sleep $((4 + 2 * SLURM_ARRAY_TASK_ID))", "--array=1-3");

    List<JobRow> rows = summarised(id, 3);
    assertThat(rows.getFirst().rawId()).isEqualTo(id);
    assertPrints(id + "_3", rows.get(0));
    assertPrints(id + "_1", rows.get(1));
  }

  @Test
  void everyHetComponentHasItsOwn() {
    long id =
        submit(
            site,
            "srun --het-group=0,1 sleep 7",
            "--nodelist=n1",
            "-c2",
            ":",
            "--comment=" + site.name(),
            "--nodelist=n2",
            "-c3");

    List<JobRow> rows = summarised(id, 2);
    assertThat(figures(rows.get(0))).containsEntry("nodes/n1/cpus", 2.0);
    // Slurm gives whole cores, of two threads each.
    assertThat(figures(rows.get(1))).containsEntry("nodes/n2/cpus", 4.0);
    assertPrints(id + "+0", rows.get(0));
    assertPrints(id + "+1", rows.get(1));
  }

  @Test
  void everyAttemptOfARequeuedJobHasItsOwn() {
    long id =
        submit(
            site,
            "if [[ -z $SLURM_RESTART_COUNT ]]; then held=$(head -c 30M /dev/zero | tr '\\0' x);"
                + " sleep 7; scontrol requeue $SLURM_JOB_ID; sleep 60; fi; sleep 5",
            "--requeue",
            "--nodelist=n1");
    lab().awaitRows(id, "is requeued", rows -> rows.getFirst().ended());
    // Slurm would hold the job back for two minutes.
    soon()
        .until(
            () ->
                lab()
                    .run("squeue", "-h", "-o", "%T", "-j", Long.toString(id))
                    .out()
                    .startsWith("PENDING"));
    lab().run("scontrol", "update", "JobId=" + id, "StartTime=now+2").checked();

    List<JobRow> rows = summarised(id, 2);
    assertThat(figures(rows.get(0)).get("nodes/n1/used_memory")).isGreaterThan(30e6);
    assertThat(figures(rows.get(1)).get("nodes/n1/used_memory")).isLessThan(10e6);
    assertPrints(Long.toString(id), rows.get(1));
  }

  @Test
  void cancelledJob() {
    long id = submit(site, "sleep 300");
    long start = lab().awaitStart(id).start();
    soon().until(() -> Instant.now().getEpochSecond() > start + 5);
    lab().run("scancel", Long.toString(id)).checked();

    assertThat(figures(summarised(id, 1).getFirst()).get("total_time")).isBetween(5.0, 100.0);
  }

  @Test
  void jobCancelledWhilePendingGetsNothing() {
    long id = submit(site, "true", "--begin=now+1hour");
    lab().run("scancel", Long.toString(id)).checked();
    lab().awaitEnd(id);

    Run run = site.jobstats(Long.toString(id), "-j");
    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.err()).contains(Long.toString(id));
    assertThat(comment(id)).isEmpty();
  }

  @Test
  void subSecondJobIsShort() {
    site.set("prometheus.sampling_period", "30s");
    long id = submit(site, "true");

    assertThat(lab().awaitComments(id)).extracting(JobRow::comment).containsExactly("JS1:Short");
    assertThat(site.jobstats(Long.toString(id), "-b").checked()).isEqualTo("Short\n");
  }

  private List<JobRow> summarised(long id, int count) {
    lab().awaitRows(id, "has " + count + " rows", rows -> rows.size() == count);
    List<JobRow> rows = lab().awaitComments(id);
    assertThat(rows)
        .hasSize(count)
        .allSatisfy(row -> Comments.assertSummarises(row, exporter().served(row)));
    return rows;
  }

  private void assertPrints(String id, JobRow row) {
    Map<String, Double> stored = figures(row);
    stored.keySet().removeIf(path -> path.startsWith("seen_time"));
    assertThat(Comments.figures(site.jobstats(id, "-j").checked())).as(id).isEqualTo(stored);
  }

  private static Map<String, Double> figures(JobRow row) {
    return Comments.figures(Comments.unpack(row.comment()));
  }
}
