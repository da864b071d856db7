package jobstats.insight.mail;

import static java.nio.charset.StandardCharsets.UTF_8;

import gg.jte.generated.insight.JteletterGenerated;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import jobstats.core.fault.Failure;
import jobstats.core.process.Command;
import jobstats.insight.table.Html;
import org.apache.james.mime4j.codec.EncoderUtil;
import org.apache.james.mime4j.dom.Message;
import org.apache.james.mime4j.message.BodyPartBuilder;
import org.apache.james.mime4j.message.DefaultMessageWriter;
import org.apache.james.mime4j.message.MultipartBuilder;
import org.apache.james.mime4j.stream.RawField;

/**
 * A mail: its subject alone, or with a report as text and as HTML.
 *
 * @param page the HTML, if that is more than the text
 */
public record Letter(Notice notice, Optional<String> report, Optional<String> page) {
  private static final String ENCODING = "quoted-printable";
  private static final int LONGEST_PLAIN_SUBJECT = 900;

  private static final Pattern METER = Pattern.compile("(?<=\\[)\\|++(?= *+\\d+%])");

  public Letter(Notice notice, Optional<String> report) {
    this(notice, report, Optional.empty());
  }

  public static Letter plain(Notice notice) {
    return new Letter(notice, Optional.empty());
  }

  public void send(MailConfig config, Instant now) {
    List<String> command = new ArrayList<>(config.sendmail());
    command.add("-oi");
    command.addAll(recipients(config));
    new Command(command, Map.of("PATH", "/usr/sbin:/usr/bin:/sbin:/bin"), config.timeout())
        .run(message(config, now));
  }

  /** With the line feeds that sendmail takes. */
  public String message(MailConfig config, Instant now) {
    Message.Builder message = Message.Builder.of();
    config.from().ifPresent(from -> message.setField(new RawField("From", from)));
    message
        .setField(new RawField("To", String.join(", ", recipients(config))))
        .setField(new RawField("Subject", encoded(notice.subject())))
        .setField(
            new RawField(
                "Date", DateTimeFormatter.RFC_1123_DATE_TIME.format(now.atOffset(ZoneOffset.UTC))))
        .setField(new RawField("Auto-Submitted", "auto-generated"));
    try {
      if (report.isPresent()) {
        message.setBody(
            MultipartBuilder.create("alternative")
                .addBodyPart(part("plain", report.get()))
                .addBodyPart(part("html", page.orElseGet(() -> html(report.get()))))
                .build());
      } else {
        message.setBody(lines(notice.subject() + "\n"), UTF_8).setContentTransferEncoding(ENCODING);
      }
      return new String(DefaultMessageWriter.asBytes(message.build()), UTF_8).replace("\r\n", "\n");
    } catch (IOException e) {
      throw Failure.of("cannot put the mail together", e);
    }
  }

  public List<String> recipients(MailConfig config) {
    return notice.recipients().stream().map(config::qualified).toList();
  }

  /** A job's name that looks like an encoded word must not be decoded. */
  private static String encoded(String subject) {
    return subject.contains("=?")
            || subject.length() > LONGEST_PLAIN_SUBJECT
            || !subject.matches("[ -~]*")
        ? EncoderUtil.encodeEncodedWord(
            subject,
            EncoderUtil.Usage.TEXT_TOKEN,
            "Subject: ".length(),
            UTF_8,
            EncoderUtil.Encoding.B)
        : subject;
  }

  private static BodyPartBuilder part(String type, String text) throws IOException {
    return BodyPartBuilder.create()
        .setBody(lines(text), type, UTF_8)
        .setContentTransferEncoding(ENCODING);
  }

  private static String lines(String text) {
    return text.replace("\n", "\r\n");
  }

  private static String html(String report) {
    return Html.of(
        out -> JteletterGenerated.render(out, null, METER.splitWithDelimiters(report, -1)));
  }
}
