package jobstats.cli.mail;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.core.fault.Log;
import jobstats.core.fault.Printable;
import jobstats.core.job.JobId;
import jobstats.core.json.JsonReader;
import jobstats.core.json.JsonWriter;
import jobstats.insight.mail.Letter;
import jobstats.insight.mail.MailConfig;
import jobstats.insight.mail.Notice;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.james.mime4j.dom.Entity;
import org.apache.james.mime4j.dom.Message;
import org.apache.james.mime4j.dom.Multipart;
import org.apache.james.mime4j.dom.TextBody;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LetterTest {
  private static final MailConfig CONFIG =
      new MailConfig(
          List.of("unused"),
          Optional.of("Slurm <slurm@example.org>"),
          Optional.of("example.org"),
          Duration.ofSeconds(1),
          Duration.ZERO,
          Duration.ZERO);

  @Property(seed = "5", tries = 300)
  void anyTextTravelsInShortAsciiLines(@ForAll String text, @ForAll boolean looksEncoded)
      throws IOException {
    Notice notice = notice((looksEncoded ? "=?UTF-8?B?eA==?= " : "é") + text, "one");
    String report = Printable.of(text) + "\n";
    String message = new Letter(notice, Optional.of(report)).message(CONFIG, Instant.EPOCH);

    assertThat(message.lines()).allMatch(line -> line.matches("[\t -~]{0,100}"));
    Message read = Message.Builder.of(new ByteArrayInputStream(message.getBytes(UTF_8))).build();
    assertThat(read.getSubject()).isEqualTo(notice.subject());
    Entity plain = ((Multipart) read.getBody()).getBodyParts().getFirst();
    assertThat(((TextBody) plain.getBody()).getReader().readAllAsString().replace("\r", ""))
        .isEqualTo(report);
  }

  @Test
  void aJobsNameAddsNeitherAHeaderNorMarkup() {
    String message =
        new Letter(
                notice("Name=x\r\nBcc: y\u001b", "one,two@example.net"), Optional.of("<script>&\n"))
            .message(CONFIG, Instant.EPOCH);

    assertThat(message)
        .contains(
            "From: Slurm <slurm@example.org>\n",
            "To: one@example.org, two@example.net\n",
            "Subject: Name=x\\r\\nBcc: y\\x1b\n",
            "Date: Thu, 1 Jan 1970",
            "MIME-Version: 1.0\n");
    assertThat(message.substring(message.indexOf("text/html")).replace("=\n", ""))
        .contains("&lt;script&gt;&amp;")
        .doesNotContain("<script>");
  }

  @Test
  void theHtmlKeepsTheReportsLayoutAndColoursItsMeters() throws IOException {
    String message =
        new Letter(notice("s", "one"), Optional.of("  CPU [||  50%]\n  a|b\n"))
            .message(CONFIG, Instant.EPOCH);
    Message read = Message.Builder.of(new ByteArrayInputStream(message.getBytes(UTF_8))).build();
    Entity html = ((Multipart) read.getBody()).getBodyParts().getLast();

    assertThat(((TextBody) html.getBody()).getReader().readAllAsString().replace("\r", ""))
        .containsPattern("\">  CPU \\[<span [^>]+>\\|\\|</span>  50%]\n  a\\|b\n</pre>");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-Cfile", "|program", "/some/file", "one\nBcc: two", "one two"})
  void onlyPlainAddressesReachSendmail(String recipient) {
    assertThat(notice("s", recipient + ",one").recipients()).containsExactly("one");
    assertThatThrownBy(() -> notice("s", recipient)).hasMessageContaining("plain addresses");
  }

  @Test
  void anArraysSummaryIsAboutTheWholeArrayAndSurvivesTheSpool() {
    Notice notice =
        Notice.of(
            List.of("-s", "Slurm Array Summary Job_id=7_* (7)", "one"),
            Map.of("SLURM_JOB_ID", "9", "SLURM_ARRAY_JOB_ID", "7", "SLURM_JOB_MAIL_TYPE", "Failed"),
            Log.SILENT);

    assertThat(notice.job()).hasValue(JobId.of(7));
    assertThat(Notice.of(JsonReader.read(JsonWriter.compact(notice.task()), "the task")))
        .isEqualTo(notice);
  }

  @Test
  void aStrangersJobWithTheSameIdIsNotReported() {
    Notice notice =
        new Notice("Ended", List.of("one"), "lab", "one", Optional.of(JobId.of(7)), false);

    assertThat(notice.mayConcern("one")).isTrue();
    assertThat(notice.mayConcern("two")).isFalse();
  }

  private static Notice notice(String subject, String to) {
    return Notice.of(List.of("-s", subject, to), Map.of(), Log.SILENT);
  }
}
