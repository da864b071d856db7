package jobstats.core.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class QuerySpanTest {

  @Property(seed = "1")
  void piecesLeaveNoGapAndStayUnderTheLimit(
      @ForAll @LongRange(min = 1, max = 1_000_000) long length,
      @ForAll @LongRange(min = 3600, max = 2_000_000) long limit) {
    List<QuerySpan> pieces = new QuerySpan(500, 500 + length).pieces(Duration.ofSeconds(limit));

    long reached = 500;
    for (QuerySpan piece : pieces) {
      assertThat(piece.from()).isEqualTo(reached);
      assertThat(piece.until() - piece.from()).isBetween(1L, limit - 1);
      reached = piece.until();
    }
    assertThat(reached).isEqualTo(500 + length);
  }

  @Test
  void tooManyPiecesAreRefusedWithASpanThatWorks() {
    assertThatThrownBy(() -> new QuerySpan(0, 500 * 86_400).pieces(Duration.ofDays(1)))
        .hasMessageContainingAll("MaxQueryTimeRange", "at most 399 days");
  }

  @Test
  void theLimitIsReadAsSacctmgrPrintsIt() {
    assertThat(List.of("31-00:00:00", "12:30:00", "UNLIMITED"))
        .map(
            text ->
                new AccountingRules(SlurmSettings.parse("MaxQueryTimeRange      = " + text))
                    .longestSpan()
                    .orElse(Duration.ZERO))
        .containsExactly(Duration.ofDays(31), Duration.ofMinutes(750), Duration.ZERO);
  }
}
