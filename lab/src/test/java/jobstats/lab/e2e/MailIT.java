package jobstats.lab.e2e;

import static jobstats.lab.e2e.SharedLab.awaitComment;
import static jobstats.lab.e2e.SharedLab.awaitLog;
import static jobstats.lab.e2e.SharedLab.lab;
import static jobstats.lab.e2e.SharedLab.pastJobs;
import static jobstats.lab.e2e.SharedLab.set;
import static jobstats.lab.e2e.SharedLab.siteForPastJobs;
import static jobstats.lab.e2e.SharedLab.soon;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import jobstats.core.process.Command;
import jobstats.lab.cluster.Executable;
import jobstats.lab.cluster.FreePorts;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The mail of past jobs, and that no fault loses it. */
@Execution(ExecutionMode.CONCURRENT)
class MailIT {
  private static final String STORED =
      Comments.pack(
          "{\"nodes\":{\"p0\":{\"total_memory\":1000,\"used_memory\":100,\"total_time\":360,\"cpus\":4}},\"total_time\":120,\"gpus\":0}");

  @AutoClose private final Site site = siteForPastJobs();
  private final Mailbox mailbox = Mailbox.of(site);
  private final long id = pastJobs(1, 1, 0).getFirst().id();

  MailIT() throws IOException {}

  @Test
  void waitsForTheStoredSummaryAndReusesIt() {
    ended(id);
    soon().during(Duration.ofSeconds(3)).until(() -> mailbox.mails().isEmpty());
    set(id, "admin_comment", STORED);

    assertThat(mailbox.awaitMails(1))
        .singleElement()
        .asString()
        .contains("Overall Utilization", " 75%]", "text/html");
  }

  /** A task's row lacks its array if the task's end reaches slurmdbd before its start. */
  @ParameterizedTest
  @CsvSource({
    "exit 1, 2 tasks failed",
    "scancel ${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID; sleep 60, 2 tasks"
  })
  void anArraysMailWaitsForEveryTaskThatRan(String script, String words) {
    long array = lab().submit(script, "--array=1-2");
    String tasks = "FROM %s WHERE id_array_job = %d".formatted(lab().jobTable(), array);
    soon().until(() -> lab().sql("SELECT id_job " + tasks + " AND time_end > 0").size() == 2);
    long late =
        Long.parseLong(
            lab().sql("SELECT id_job " + tasks + " AND id_array_task = 1").getFirst().getFirst());
    String update = "UPDATE %s SET id_array_job = %d, id_array_task = %d WHERE id_job = %d";
    lab().sql(update.formatted(lab().jobTable(), 0, 0xfffffffeL, late));
    List.of(array, late).forEach(task -> set(task, "admin_comment", STORED));

    ended("Slurm Array Summary Job_id=" + array + "_*", "SLURM_ARRAY_JOB_ID", array);
    soon().during(Duration.ofSeconds(4)).until(() -> mailbox.mails().isEmpty());
    lab().sql(update.formatted(lab().jobTable(), array, 1, late));

    assertThat(mailbox.awaitMails(1)).singleElement().asString().contains(words);
  }

  @Test
  void anArraysMailDoesNotWaitForTasksThatWereCancelledBeforeTheyRan() {
    long array = lab().submit("scancel $SLURM_ARRAY_JOB_ID; sleep 60", "--array=1-5%1");
    String first =
        "SELECT id_job FROM %s WHERE id_array_job = %d AND id_array_task = 1 AND time_end > 0"
            .formatted(lab().jobTable(), array);
    List<List<String>> rows = soon().until(() -> lab().sql(first), found -> !found.isEmpty());
    set(Long.parseLong(rows.getFirst().getFirst()), "admin_comment", STORED);

    ended("Slurm Array Summary Job_id=" + array + "_*", "SLURM_ARRAY_JOB_ID", array);

    assertThat(mailbox.awaitMails(1))
        .singleElement()
        .asString()
        .contains("Not Started: " + array + "_[2-5");
  }

  @Test
  void sendsWithoutASummaryWhenPrometheusIsDown() {
    site.set("prometheus.url", "http://127.0.0.1:" + FreePorts.block(1)).set("mail.wait", "1s");
    ended(id);

    assertThat(mailbox.awaitMails(1))
        .singleElement()
        .asString()
        .contains("Subject: Job " + id + " Ended");
  }

  @ParameterizedTest
  @CsvSource({
    "epilog.spool_dir,missing",
    "nonsense,1",
    "store,'[unclosed'",
    "slurm.bin_dir,missing"
  })
  void sendsPlainMailWhenSomethingIsBroken(String key, String yaml) {
    site.set("mail.wait", "1s").set(key, yaml);
    ended(id);

    assertThat(mailbox.awaitMails(1))
        .singleElement()
        .asString()
        .contains("Subject: Job " + id + " Ended")
        .doesNotContain("multipart");
  }

  @Test
  void aBrokenMailSectionStopsNeitherMailNorSummaries() {
    site.set("mail.timeout", "soon");
    site.epilog(id).checked();
    ended(id);

    assertThat(awaitComment(id)).startsWith("JS1:H4sI");
    assertThat(mailbox.awaitMails(1)).hasSize(1);
    awaitLog(site, "mail.timeout must be");
  }

  @Test
  void keepsMailUntilSendmailTakesIt() throws IOException {
    set(id, "admin_comment", STORED);
    Files.createFile(mailbox.downFlag());
    ended(id);
    awaitLog(site, "will be tried again.*the queue is closed");
    Files.delete(mailbox.downFlag());

    assertThat(mailbox.awaitMails(1)).singleElement().asString().contains(" 75%]");
  }

  @Test
  @Tag("full")
  void aThousandMailsCostFewCallsOfSacct() throws IOException {
    long first = pastJobs(1000, 1, 0).getFirst().id();
    lab()
        .sql(
            "UPDATE %s SET admin_comment = '%s', id_array_job = %d, id_array_task = id_job - %d WHERE id_job BETWEEN %d AND %d"
                .formatted(lab().jobTable(), STORED, first, first, first, first + 999));
    Path bin = Files.createDirectory(site.tree().resolve("counting"));
    Executable.write(
        bin.resolve("sacct"),
        "#!/bin/sh\n[ -e \"$0.up\" ] || exit 1\necho >>\"$0.calls\"\nexec "
            + Command.find("sacct").orElseThrow()
            + " \"$@\"\n");
    site.set("slurm.bin_dir", bin).set("mail.wait", "10m");

    // sacct is down until all mails wait, as its calls would else depend on how fast they come.
    LongStream.range(first, first + 1000).forEach(this::ended);
    Files.createFile(bin.resolve("sacct.up"));

    assertThat(mailbox.awaitMails(1000)).hasSize(1000).allMatch(mail -> mail.contains(" 75%]"));
    assertThat(Files.readAllLines(bin.resolve("sacct.calls"))).hasSizeLessThan(60);
  }

  private void ended(long job) {
    ended("Job " + job + " Ended", "SLURM_JOB_ID", job);
  }

  private void ended(String subject, String variable, long job) {
    Run run =
        lab()
            .run(
                List.of(site.bin("jobstats-mail").toString(), "-s", subject, "one@example.org"),
                Map.of(
                    variable,
                    Long.toString(job),
                    "SLURM_CLUSTER_NAME",
                    lab().cluster(),
                    "SLURM_JOB_MAIL_TYPE",
                    "Ended"),
                "");
    assertThat(run.checked()).isEmpty();
  }
}
