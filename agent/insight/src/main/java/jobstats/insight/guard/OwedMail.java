package jobstats.insight.guard;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.json.Json;
import jobstats.core.text.Figures;
import jobstats.insight.mail.Letter;
import jobstats.insight.mail.Notice;

/**
 * A notice of cancellation that sendmail has not accepted yet.
 *
 * @param time of the cancellation, in seconds since 1970
 */
record OwedMail(long time, List<String> recipients, String subject, String text) {
  static final int MOST_KEPT = 200;
  static final int HOURS_KEPT = 24;

  /** Each failure may have cost sendmail's whole timeout. */
  private static final int MOST_FAILURES = 3;

  static OwedMail of(Letter letter, long time) {
    return new OwedMail(
        time, letter.notice().recipients(), letter.notice().subject(), letter.report().orElse(""));
  }

  static OwedMail of(Json json) {
    return new OwedMail(
        (long) json.at("time").number().orElse(0),
        json.at("to").elements().stream().flatMap(to -> to.text().stream()).toList(),
        json.at("subject").text().orElse(""),
        json.at("text").text().orElse(""));
  }

  Json json() {
    return Json.object()
        .put("time", time)
        .put("to", Json.array(recipients.stream().map(Json::of)))
        .put("subject", subject)
        .put("text", text)
        .build();
  }

  /**
   * Sends them in order, and returns those that are still owed. The ones that failed come last, so
   * that an address which sendmail always refuses holds up no other.
   */
  static List<OwedMail> retry(
      List<OwedMail> owed,
      long now,
      ZoneId zone,
      Consumer<Letter> sendmail,
      Consumer<String> problems) {
    List<OwedMail> untried = new ArrayList<>();
    List<OwedMail> failed = new ArrayList<>();
    for (OwedMail mail : owed) {
      if (Math.abs(now - mail.time) > HOURS_KEPT * 3600L) {
        problems.accept("gave up after " + HOURS_KEPT + " hours on " + mail.name());
      } else if (failed.size() == MOST_FAILURES) {
        untried.add(mail);
      } else {
        try {
          sendmail.accept(mail.late(zone));
        } catch (Failure e) {
          problems.accept("still cannot send " + mail.name() + ": " + Failure.reason(e));
          failed.add(mail);
        }
      }
    }
    untried.addAll(failed);
    while (untried.size() > MOST_KEPT) {
      problems.accept(
          "over " + MOST_KEPT + " mails are unsent, so gave up on " + untried.removeLast().name());
    }
    return untried;
  }

  private Letter late(ZoneId zone) {
    String when = Figures.minute(time, zone) + " (" + zone.getId() + ")";
    return new Letter(
        Notice.to(recipients, subject),
        Optional.of("This mail is late. It was written at " + when + ".\n\n" + text));
  }

  private String name() {
    return Printable.of("the mail \"" + subject + "\" to " + String.join(", ", recipients));
  }
}
