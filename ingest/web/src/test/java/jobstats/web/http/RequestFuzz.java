package jobstats.web.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneId;
import java.util.Optional;
import jobstats.core.accounting.JobScope;
import jobstats.core.fault.Failure;
import jobstats.core.job.JobState;
import jobstats.insight.usage.UsageKey;
import jobstats.web.bundle.BundleTime;
import jobstats.web.identity.SessionCookie;
import jobstats.web.job.Cursor;

/** The parts of a request survive a round trip or are refused, and lead to no other site. */
public final class RequestFuzz {

  private RequestFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) {

    // A path, its query and the page before it, or else one value.
    String text = new String(input, UTF_8);
    String[] parts = (text + "\n\n").split("\n", -1);
    assertThat(
            WayBack.of(parts[0], parts[1], Optional.of(parts[2]).filter(page -> !page.isEmpty()))
                .target())
        .matches("/[a-z][!-~]*");
    SessionCookie cookie = SessionCookie.of(Optional.of(text));
    assertThat(SessionCookie.of(Optional.of(cookie.with(cookie.session())))).isEqualTo(cookie);
    assertThat(new BundleTime(text, true).readings(ZoneId.of("Australia/Adelaide"))).isNotEmpty();
    unlessRefused(
        () -> assertThat(Cursor.parse(Cursor.parse(text).text())).isEqualTo(Cursor.parse(text)));
    unlessRefused(() -> assertThat(UsageKey.parse(text)).hasSizeBetween(1, 2));
    unlessRefused(
        () ->
            assertThat(JobState.named(JobState.named(text).name()))
                .isEqualTo(JobState.named(text)));
    unlessRefused(() -> assertThat(JobScope.items(text)).noneMatch(String::isEmpty));
  }

  private static void unlessRefused(Runnable reading) {
    try {
      reading.run();
    } catch (Failure e) {
      assertThat(e.getMessage()).isNotBlank();
    }
  }
}
