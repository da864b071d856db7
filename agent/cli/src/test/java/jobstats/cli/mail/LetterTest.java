package jobstats.cli.mail;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import jobstats.core.fault.Log;
import jobstats.core.job.JobId;
import jobstats.core.json.JsonReader;
import jobstats.core.json.JsonWriter;
import jobstats.core.slurm.Field;
import jobstats.core.slurm.SacctRow;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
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
  void quotedPrintableKeepsAnyTextInShortAsciiLines(@ForAll String text) {
    String encoded = Mime.quotedPrintable(text);

    assertThat(encoded.lines())
        .allMatch(line -> line.matches("([ -~]{0,75}[!-~])?"))
        .noneMatch(line -> line.contains("=_"));
    assertThat(
            URLDecoder.decode(
                encoded
                    .replace("=\n", "")
                    .replace("%", "%25")
                    .replace("+", "%2B")
                    .replace('=', '%'),
                UTF_8))
        .isEqualTo(text);
  }

  @Property(seed = "5", tries = 300)
  void eachEncodedWordHoldsWholeCharacters(@ForAll String text) {
    List<String> words = Mime.header("é" + text).lines().map(String::strip).toList();

    assertThat(words).allMatch(word -> word.length() <= 66);
    assertThat(
            words.stream()
                .map(
                    word ->
                        new String(
                            Base64.getDecoder().decode(word.substring(10, word.length() - 2)),
                            UTF_8))
                .collect(Collectors.joining()))
        .isEqualTo("é" + text);
  }

  @Test
  void aJobsNameAddsNeitherAHeaderNorMarkup() {
    String message =
        new Letter(
                notice("Name=x\r\nBcc: y\u001b", "one,two@example.net"), Optional.of("<script>&\n"))
            .message(CONFIG, Instant.EPOCH);

    assertThat(message)
        .startsWith(
            "From: Slurm <slurm@example.org>\n"
                + "To: one@example.org,\n"
                + " two@example.net\n"
                + "Subject: Name=x\\r"
                + "\\n"
                + "Bcc: y\\x1b\n"
                + "Date: Thu, 1 Jan 1970");
    assertThat(message.substring(message.indexOf("text/html")))
        .contains("&lt;script&gt;&amp;")
        .doesNotContain("<script>");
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

    assertThat(notice.isAbout(new SacctRow(Map.of(Field.RAW_ID, "7", Field.USER, "one")))).isTrue();
    assertThat(notice.isAbout(new SacctRow(Map.of(Field.RAW_ID, "7", Field.USER, "two"))))
        .isFalse();
  }

  private static Notice notice(String subject, String to) {
    return Notice.of(List.of("-s", subject, to), Map.of(), Log.SILENT);
  }
}
