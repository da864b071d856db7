package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jobstats.lab.cluster.JobRow;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.MonitoredLab;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.synthetic.SyntheticJob;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The native binary on Slurm 24.11 through each store, with a SlurmUser that is not root and under
 * PrivateData=jobs. The users are two that every Debian has.
 */
@Tag("full")
@ParameterizedClass
@ValueSource(strings = {"sacctmgr", "sql"})
class NewerSlurmIT {
  private static final String OWNER = "games";
  private static final String OTHER = "news";

  private static MonitoredLab cluster;
  @AutoClose private static Lab lab;
  private static PastJobs past;
  private static final AtomicInteger SITES = new AtomicInteger();

  private final boolean throughSql;
  @AutoClose private final Site site;

  NewerSlurmIT(String store) {
    throughSql = store.equals("sql");
    site = cluster.install(store + SITES.incrementAndGet()).asEpilog();
    if (!throughSql) {
      site.unset("database");
    }
    lab.run(
            "chown",
            "slurm",
            site.tree().toString(),
            site.spool().toString(),
            lab.optionFile().toString())
        .checked();
  }

  @BeforeAll
  static void start() {
    lab = Lab.startNewer(Map.of("LAB_SLURM_USER", "slurm"));
    assertThat(lab.run("sacct", "-V").checked()).contains(" 24.11.");
    cluster = MonitoredLab.on(lab);
    past = new PastJobs(lab, cluster.prometheus());
    lab.run("sacctmgr", "-i", "add", "user", OWNER + "," + OTHER, "account=root").checked();
  }

  @AfterAll
  static void stop() {
    cluster.prometheus().close();
    cluster.exporter().close();
  }

  @Test
  void anArraysLeaderAndHetComponentsGetTheirOwnSummaries() {
    // The task with the array's own id ends first, while a write to that id would hit the others.
    long array =
        lab.submit("sleep $((12 - 2 * SLURM_ARRAY_TASK_ID))", "--array=1-3", "--gres=gpu:1");
    long het =
        lab.submit(
            "srun --het-group=0,1 sleep 8", "--nodelist=n1", "-c2", ":", "--nodelist=n2", "-c3");

    assertOwnSummaries(array, 3);
    assertOwnSummaries(het, 2);
    assertThat("JS1:" + site.jobstats(array + "_3", "-b").checked().strip())
        .isEqualTo(lab.rows(array).getFirst().comment());
  }

  @Test
  void aRequeuedJobNeverGetsAnotherAttemptsSummary() {
    long id =
        lab.submit(
            "if [[ -z $SLURM_RESTART_COUNT ]]; then sleep 9; scontrol requeue $SLURM_JOB_ID; sleep"
                + " 60; fi; sleep 6",
            "--requeue");
    lab.awaitRows(id, "is requeued", rows -> rows.getFirst().ended());
    SharedLab.soon()
        .until(
            () ->
                lab.run("squeue", "-h", "-o", "%T", "-j", Long.toString(id))
                    .out()
                    .startsWith("PENDING"));
    // Slurm would hold the job back for two minutes.
    lab.run("scontrol", "update", "JobId=" + id, "StartTime=now+2").checked();

    List<JobRow> rows =
        lab.awaitRows(
            id, "gets a comment", all -> all.size() == 2 && !all.getLast().comment().isEmpty());
    assertOwnSummary(rows.getLast());
    if (throughSql) {
      assertOwnSummary(rows.getFirst());
    } else {
      assertThat(rows.getFirst().comment()).isEmpty();
      assertThat(site.log()).containsPattern(id + ".*sacctmgr");
    }
  }

  @Test
  void manyJobsAtOnceAndLongSummariesAreStoredWhole() {
    List<SyntheticJob> jobs =
        Stream.of(past.add(230, 1, 1), past.add(3, 30, 4), past.add(2, 100, 4), past.add(1, 600, 4))
            .flatMap(List::stream)
            .toList();
    site.set("prometheus.sampling_period", "30s").set("epilog.start_worker", false);
    long first = jobs.getFirst().id();
    long last = jobs.getLast().id();

    as(
            "slurm",
            "bash",
            "-ec",
            "for id in {%d..%d}; do SLURM_JOB_ID=$id SLURM_CLUSTER_NAME=%s %s; done"
                .formatted(first, last, lab.cluster(), site.bin("jobstats-epilog")))
        .checked();
    as("slurm", site.bin("jobstats").toString(), "worker").checked();

    List<String> comments =
        lab
            .sql(
                "SELECT COALESCE(admin_comment, '') FROM %s WHERE id_job BETWEEN %d AND %d ORDER BY id_job"
                    .formatted(lab.jobTable(), first, last))
            .stream()
            .map(List::getFirst)
            .toList();
    assertThat(comments).as(site.log()).hasSameSizeAs(jobs).doesNotContain("");
    IntStream.range(0, jobs.size())
        .forEach(i -> Comments.assertSummarises(comments.get(i), jobs.get(i)));
    assertThat(comments.getLast()).hasSizeGreaterThan(20_000);
  }

  @Test
  void aUserSeesTheirOwnJobAndNotAnothers() {
    String id =
        as(OWNER, "sbatch", "--parsable", "--chdir=/tmp", "--output=/dev/null", "--wrap=sleep 7")
            .checked()
            .strip();
    JobRow row = assertOwnSummaries(Long.parseLong(id), 1).getFirst();
    String jobstats = site.bin("jobstats").toString();

    Map<String, Double> classic = Comments.figures(Comments.unpack(row.comment()));
    classic.remove("seen_time/0");
    for (String flags : List.of("-j", "-jf")) {
      assertThat(Comments.figures(as(OWNER, jobstats, id, flags).checked())).isEqualTo(classic);
      Run denied = as(OTHER, jobstats, id, flags);
      assertThat(denied.exit()).isEqualTo(1);
      assertThat(denied.out()).isEmpty();
      assertThat(denied.err()).contains("that you may see");
    }
  }

  @Test
  void checkFindsTheSiteSoundAndTellsAUserWhatItCannotTry() {
    String id = Long.toString(past.add(1, 1, 1).getFirst().id());
    site.set("prometheus.sampling_period", "30s");
    lab.awaitEnd(lab.submit("sleep 1"));
    String jobstats = site.bin("jobstats").toString();

    assertThat(as("slurm", jobstats, "check", id).checked())
        .contains("Slurm 24.11")
        .containsPattern("pass +epilog")
        .containsPattern("pass +spool")
        .containsPattern("pass +job");
    assertThat(as(OTHER, jobstats, "check").checked())
        .contains("not checked, as you are not root or slurm");
  }

  private static Run as(String user, String... command) {
    return lab.run(
        Stream.concat(
                Stream.of("setpriv", "--reuid=" + user, "--regid=" + user, "--clear-groups"),
                Stream.of(command))
            .toArray(String[]::new));
  }

  private static List<JobRow> assertOwnSummaries(long id, int count) {
    lab.awaitRows(id, "has " + count + " rows", rows -> rows.size() == count);
    List<JobRow> rows = lab.awaitComments(id);
    rows.forEach(NewerSlurmIT::assertOwnSummary);
    return rows;
  }

  private static void assertOwnSummary(JobRow row) {
    Comments.assertSummarises(row, cluster.exporter().served(row));
  }
}
