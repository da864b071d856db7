package jobstats.web.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import jobstats.core.text.FigureUnit;
import jobstats.insight.table.Cell;
import jobstats.insight.table.SortOrder;
import org.junit.jupiter.api.Test;

class RankingTest {
  @Test
  void itKeepsTheFirstOfAnyNumberInAStableOrder() {
    for (int size : List.of(0, 1, Ranking.MOST_JOBS, Ranking.MOST_JOBS + 1, 45_000)) {
      double[] values = new SplittableRandom(size).ints(size, 0, 900).asDoubleStream().toArray();
      List<Integer> expected =
          IntStream.range(0, size)
              .boxed()
              .sorted(Comparator.comparingDouble(at -> -values[at]))
              .limit(Ranking.MOST_JOBS)
              .toList();

      Ranking ranking = ranking(false, values);

      assertThat(ids(ranking)).isEqualTo(expected);
      assertThat(ranking.isCut()).isEqualTo(size > Ranking.MOST_JOBS);
    }
  }

  @Test
  void whatIsUnknownComesLastBothWays() {
    assertThat(ids(ranking(false, Double.NaN, 1, 2))).containsExactly(2, 1, 0);
    assertThat(ids(ranking(true, Double.NaN, 1, 2))).containsExactly(1, 2, 0);
  }

  @Test
  void aPlaceFollowsItsRowIntoALaterRanking() {
    String place = ranking(false, 7, 5, 6).placeAfter(2).orElseThrow();

    assertThat(ranking(false, 7, 5, 6, 9).rowsBefore(place)).isEqualTo(3);
    assertThat(ranking(false, 7, 5).rowsBefore(place)).isEqualTo(2);
    assertThat(ranking(false, 7).rowsBefore(place)).isOne();
    assertThat(ranking(false, 7, 5).placeAfter(2)).isEmpty();
    assertThatThrownBy(() -> ranking(false).rowsBefore("1-2-3")).hasMessageContaining("after must");
  }

  private static Ranking ranking(boolean reverse, double... values) {
    return new Ranking(
        IntStream.range(0, values.length)
            .mapToObj(
                at -> new Ranking.Entry(new RowId(at, at), Cell.of(values[at], FigureUnit.HOURS))),
        SortOrder.ofKeys(reverse));
  }

  private static List<Integer> ids(Ranking ranking) {
    return ranking.rows(0, 50_000).stream().map(row -> (int) row.rawId()).toList();
  }
}
