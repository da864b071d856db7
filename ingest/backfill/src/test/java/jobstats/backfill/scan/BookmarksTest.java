package jobstats.backfill.scan;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class BookmarksTest {
  private static final Instant NOW = Instant.parse("2026-03-01T12:00:00Z");
  private static final Span HISTORY = new Span(100, 900);

  private final Bookmarks marks = new Bookmarks();

  @Test
  void historyStartsAnewOnceItIsRead() {
    assertThat(marks.unread(HISTORY)).isEqualTo(HISTORY);
    marks.readBackTo(500);
    assertThat(marks.unread(HISTORY)).isEqualTo(new Span(100, 499));
    marks.readBackTo(100);
    assertThat(marks.unread(HISTORY)).isEqualTo(HISTORY);
  }

  @Test
  void aRowWaitsFromItsSecondFailureButNeverForMoreThanADay() {
    List<Candidate> rows = List.of(new Candidate(-5, 200));
    marks.postpone(rows.getFirst(), NOW);
    assertThat(marks.due(HISTORY, rows, NOW)).isEqualTo(rows);
    for (int failure = 0; failure < 70; failure++) {
      marks.postpone(rows.getFirst(), NOW);
      assertThat(marks.due(HISTORY, rows, NOW)).isEmpty();
      assertThat(marks.due(HISTORY, rows, NOW.plus(Duration.ofDays(1)))).isEqualTo(rows);
    }

    assertThat(marks.due(HISTORY, List.of(), NOW)).isEmpty();
    assertThat(marks.postponed()).as("once someone else has filled it").isEmpty();
  }

  @Property(seed = "3")
  void anyKeysSurviveTheFile(@ForAll Set<Long> keys) {
    Bookmarks written = new Bookmarks();
    keys.forEach(key -> written.postpone(new Candidate(key, 200), NOW));
    written.succeeded(NOW);

    Bookmarks read = Bookmarks.parse(written.text()).orElseThrow();

    assertThat(read.postponed()).containsExactlyInAnyOrderElementsOf(written.postponed());
    assertThat(read.lastSuccess()).contains(NOW);
  }
}
