package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.MetricsServer;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real Slurm as the caller of the MailProg, which here is a link of another name. */
@OwnCluster
class MailProgIT {
  @Test
  void slurmsMailHasTheReportOnceTheJobHasEnded(@TempDir Path links) throws IOException {
    Path link = Files.createSymbolicLink(links.resolve("notify"), Path.of("/bin/true"));
    try (Lab lab = Lab.start(Map.of("LAB_SLURM_EXTRA", "MailProg=" + link), List.of());
        MetricsServer prometheus = MetricsServer.start()) {
      Site site =
          lab.install("mail").configure(prometheus.url(), Duration.ofSeconds(60)).asEpilog();
      Mailbox mailbox = Mailbox.of(site);
      lab.run("ln", "-sfn", site.bin("jobstats").toString(), link.toString()).checked();

      long job =
          lab.submit(
              "sleep 1",
              "--mail-type=BEGIN,END",
              "--mail-user=one@example.org",
              "-J",
              "<b>x\nBcc: other@example.org");
      long array =
          lab.submit("exit 1", "--mail-type=FAIL", "--mail-user=array@example.org", "--array=1-3");
      long held = lab.submit("true", "--mail-type=END", "--mail-user=held@example.org", "--hold");
      lab.run("scancel", Long.toString(held)).checked();
      long cut =
          lab.submit("sleep 4", "--mail-type=END", "--mail-user=cut@example.org", "--array=1-5%1");
      lab.awaitRows(cut, "starts", rows -> rows.stream().anyMatch(row -> row.start() > 0));
      lab.run("scancel", cut + "_[2-5]").checked();

      Awaitility.await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> mailbox.mails().stream().anyMatch(mail -> mail.contains("To: cut@")));
      List<String> mails = mailbox.awaitMails(5);
      assertThat(mails).noneMatch(mail -> mail.contains("\nBcc:"));
      assertThat(mails).filteredOn(mail -> !mail.contains("To: cut@")).hasSize(4);
      // Slurm itself may send this one twice.
      assertThat(mails)
          .filteredOn(mail -> mail.contains("To: cut@"))
          .isNotEmpty()
          .allSatisfy(mail -> assertThat(mail).contains("multipart", cut + "_1", "(CANCELLED)"));
      assertThat(mails)
          .filteredOn(mail -> mail.contains(" Began, "))
          .singleElement()
          .asString()
          .startsWith("Arguments: -oi one@example.org\n")
          .doesNotContain("multipart");
      assertThat(mails)
          .filteredOn(mail -> mail.contains("To: one@") && mail.contains(" Ended, "))
          .singleElement()
          .asString()
          .contains("Job ID: " + job, "COMPLETED", "text/html", "&lt;b&gt;x\\nBcc");
      assertThat(mails)
          .filteredOn(mail -> mail.contains("To: array@"))
          .singleElement()
          .asString()
          .contains("multipart", array + "_1", array + "_2", array + "_3");
      assertThat(mails)
          .filteredOn(mail -> mail.contains("To: held@"))
          .singleElement()
          .asString()
          .contains("CANCELLED")
          .doesNotContain("multipart");
    }
  }
}
