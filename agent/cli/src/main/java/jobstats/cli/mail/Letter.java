package jobstats.cli.mail;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import jobstats.core.process.Command;

/** A mail: Slurm's subject alone, or with a report as text and as HTML. */
record Letter(Notice notice, Optional<String> report) {
  /** Quoted-printable text cannot hold "=_", so no job's name can end a part. */
  private static final String BOUNDARY = "=_jobstats";

  private static final Pattern METER = Pattern.compile("(?<=\\[)\\|++(?= *+\\d+%])");

  static Letter plain(Notice notice) {
    return new Letter(notice, Optional.empty());
  }

  void send(MailConfig config, Instant now) {
    List<String> command = new ArrayList<>(config.sendmail());
    command.add("-oi");
    command.addAll(recipients(config));
    new Command(command, Map.of("PATH", "/usr/sbin:/usr/bin:/sbin:/bin"), config.timeout())
        .run(message(config, now));
  }

  String message(MailConfig config, Instant now) {
    return config.from().map(from -> "From: " + from + "\n").orElse("")
        + "To: "
        + String.join(",\n ", recipients(config))
        + "\nSubject: "
        + Mime.header(notice.subject())
        + "\nDate: "
        + DateTimeFormatter.RFC_1123_DATE_TIME.format(now.atOffset(ZoneOffset.UTC))
        + "\nAuto-Submitted: auto-generated\nMIME-Version: 1.0\n"
        + report.map(Letter::alternatives).orElseGet(() -> part("plain", notice.subject() + "\n"));
  }

  private List<String> recipients(MailConfig config) {
    return notice.recipients().stream()
        .map(
            to ->
                to.contains("@") ? to : to + config.domain().map(domain -> "@" + domain).orElse(""))
        .toList();
  }

  private static String alternatives(String report) {
    String next = "\n--" + BOUNDARY;
    return "Content-Type: multipart/alternative; boundary=\""
        + BOUNDARY
        + "\"\n"
        + next
        + "\n"
        + part("plain", report)
        + next
        + "\n"
        + part("html", html(report))
        + next
        + "--\n";
  }

  private static String part(String type, String text) {
    return "Content-Type: text/"
        + type
        + "; charset=UTF-8\nContent-Transfer-Encoding: quoted-printable\n\n"
        + Mime.quotedPrintable(text);
  }

  private static String html(String report) {
    String escaped =
        report
            .replace("&", "&amp;")
            .replace("<", "&lt;")
            .replace(">", "&gt;")
            .replace("\"", "&quot;");
    return "<!DOCTYPE html>\n"
        + "<html lang=\"en\"><body>\n"
        + "<pre style=\"font: 13px/1.35 Menlo, Consolas, monospace\">\n"
        + METER
            .matcher(escaped)
            .replaceAll("<span style=\"color: #2a78c2; background: #2a78c2\">$0</span>")
        + "</pre>\n</body></html>\n";
  }
}
