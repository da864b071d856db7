package jobstats.insight.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.insight.mail.Letter;
import org.junit.jupiter.api.Test;

class OwedMailTest {
  private static final long TIME = 1_800_000_000;

  private final List<Letter> sent = new ArrayList<>();
  private final List<String> problems = new ArrayList<>();

  @Test
  void addressesThatAreAlwaysRefusedHoldUpNoOther() {
    List<OwedMail> owed = Stream.of("bad1", "bad2", "bad3", "user1").map(OwedMailTest::to).toList();

    List<OwedMail> left = retry(owed, TIME + 120);
    assertThat(problems).hasSize(3);
    assertThat(sent).isEmpty();

    assertThat(retry(left, TIME + 240)).isEqualTo(owed.subList(0, 3));
    assertThat(sent)
        .map(letter -> letter.report().orElseThrow())
        .containsExactly("This mail is late. It was written at 2027-01-15 08:00 (Z).\n\ntext");
  }

  @Test
  void theyAreBoundedInAgeAndNumberAndEachLossIsTold() {
    assertThat(retry(List.of(to("user1")), TIME + 86_401)).isEmpty();
    assertThat(problems).containsExactly("gave up after 24 hours on the mail \"Job 7\" to user1");

    assertThat(retry(Collections.nCopies(201, to("bad1")), TIME)).hasSize(200);
    assertThat(problems.getLast()).startsWith("over 200 mails are unsent");
    assertThat(sent).isEmpty();
  }

  private static OwedMail to(String user) {
    return new OwedMail(TIME, List.of(user), "Job 7", "text");
  }

  private List<OwedMail> retry(List<OwedMail> owed, long now) {
    return OwedMail.retry(
        owed,
        now,
        ZoneOffset.UTC,
        letter -> {
          if (letter.notice().recipients().getFirst().startsWith("bad")) {
            throw new Failure("no such user");
          }
          sent.add(letter);
        },
        problems::add);
  }
}
