package jobstats.cli.mail;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import jobstats.core.job.JobId;
import jobstats.epilog.SpoolEntry;
import jobstats.insight.mail.MailConfig;
import jobstats.insight.mail.Notice;
import org.junit.jupiter.api.Test;

class MailHandlerTest {
  private Instant now = Instant.ofEpochSecond(1_800_000_000);
  private final List<Integer> looks = new ArrayList<>();
  private final List<String> log = new ArrayList<>();

  @Test
  void aThousandWaitingMailsShareEachLook() {
    MailHandler handler = handler("/bin/true", Duration.ZERO);
    List<SpoolEntry> entries = IntStream.rangeClosed(1, 1000).mapToObj(this::entry).toList();
    for (int tick = 0; tick < 200; tick++) {
      assertThat(handler.attempt(entries.subList(tick % 2 * 500, tick % 2 * 500 + 500))).isEmpty();
      now = now.plusMillis(250);
    }

    assertThat(looks).hasSizeBetween(4, 10).containsOnly(1000);
  }

  @Test
  void aSlowSacctLeavesTheWorkerToTheSummaries() {
    MailHandler handler = handler("/bin/true", Duration.ofSeconds(10));
    List<SpoolEntry> entries = List.of(entry(1));
    for (int second = 0; second < 40; second++) {
      now = now.plusSeconds(1);
      handler.attempt(entries);
    }

    assertThat(looks).hasSize(1);
  }

  @Test
  void mailThatSendmailRefusesIsKeptAndAtLastGivenUp() {
    MailHandler handler = handler("/bin/false", Duration.ZERO);
    List<SpoolEntry> entries = List.of(entry(1));

    now = now.plusSeconds(61);
    assertThat(handler.attempt(entries)).isEmpty();
    assertThat(log.getLast()).contains("will be tried again");
    now = now.plusSeconds(3600);
    assertThat(handler.attempt(entries)).isEqualTo(entries);
    assertThat(log.getLast()).contains("is given up");
  }

  /** A handler whose jobs never get a summary. */
  private MailHandler handler(String sendmail, Duration lookTime) {
    MailConfig config =
        new MailConfig(
            List.of(sendmail),
            Optional.empty(),
            Optional.empty(),
            Duration.ofSeconds(30),
            Duration.ofMinutes(1),
            Duration.ofHours(1));
    return new MailHandler(
        () -> config,
        (_, requests) -> {
          looks.add(requests.size());
          now = now.plus(lookTime);
          return Map.of();
        },
        () -> now,
        (_, line) -> log.add(line));
  }

  private SpoolEntry entry(int job) {
    return new SpoolEntry(
        Path.of(job + ".task"),
        new Notice("Ended", List.of("one"), "lab", "one", Optional.of(JobId.of(job)), false).task(),
        now);
  }
}
