package jobstats.backfill.pass;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import jobstats.backfill.goal.Goal;
import jobstats.backfill.goal.JobOutcome;
import jobstats.backfill.goal.Verdict;
import jobstats.backfill.scan.Bookmarks;
import jobstats.backfill.scan.Candidate;
import jobstats.backfill.scan.JobScan;
import jobstats.backfill.scan.Span;
import jobstats.core.config.Config;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.config.YamlFile;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.job.JobState;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;
import jobstats.core.prometheus.Metrics;
import jobstats.core.prometheus.QueryFailure;
import jobstats.core.series.Series;
import jobstats.core.store.Outcome;
import org.junit.jupiter.api.Test;

class PassTest {
  private static final Instant NOW = Instant.ofEpochSecond(1_000_000);
  private static final int JOBS = 1200;

  private final PassResult result = new PassResult("lab");
  private final Bookmarks marks = new Bookmarks();
  private final List<Long> written = new ArrayList<>();

  /** Job n ended at second n, and a slice has 700 of them. */
  private static final JobScan SCAN =
      new JobScan() {
        @Override
        public Span firstSlice(Span span) {
          return new Span(Math.max(span.oldest(), span.newest() - 699), span.newest());
        }

        @Override
        public List<Candidate> candidates(Span slice, String condition) {
          return LongStream.iterate(slice.newest(), id -> id >= slice.oldest(), id -> id - 1)
              .mapToObj(id -> new Candidate(id, id))
              .toList();
        }

        @Override
        public List<Row> rows(List<Candidate> candidates) {
          return candidates.stream()
              .map(
                  one ->
                      new Row(
                          new Job(
                              "lab",
                              one.key(),
                              "" + one.key(),
                              Optional.empty(),
                              one.end(),
                              one.end(),
                              0,
                              false,
                              false,
                              Allocation.parse("cpu=1", 1),
                              "n1"),
                          OptionalLong.of(one.key()),
                          JobState.COMPLETED,
                          "",
                          true,
                          one.end()))
              .toList();
        }
      };

  /** A query fails for its whole batch if that has a {@code poisonous} job. */
  private Span walk(long quota, LongPredicate poisonous, boolean serverAnswers)
      throws InterruptedException {
    QueryFailure refusal = new QueryFailure(QueryFailure.Remedy.NONE, "refused");
    Metrics server =
        new Metrics() {
          @Override
          public PrometheusConfig config() {
            return Config.of(Optional.empty(), YamlFile.parse("", "c")).prometheus();
          }

          @Override
          public List<Series> query(String expression, long time) {
            if (!serverAnswers) {
              throw refusal;
            }
            return List.of();
          }
        };
    Goal goal =
        new Goal() {
          @Override
          public String condition() {
            return "TRUE";
          }

          @Override
          public List<Verdict> judge(List<Row> rows) {
            boolean fails = rows.stream().anyMatch(row -> poisonous.test(row.job().rawId()));
            return rows.stream()
                .<Verdict>map(
                    row ->
                        fails
                            ? new Verdict.Fail(row, refusal)
                            : new Verdict.Put(row, Js1.SHORT, ""))
                .toList();
          }
        };
    VerdictWriter writer =
        puts -> {
          puts.forEach(put -> written.add(put.row().job().rawId()));
          return Collections.nCopies(puts.size(), Outcome.STORED);
        };
    PassObserver nobody =
        new PassObserver() {
          @Override
          public void job(Job job, JobOutcome outcome, String reason) {}

          @Override
          public void advanced(int rows) {}
        };
    VerdictRecorder recorder =
        new VerdictRecorder(
            writer, new SetUpCheck(null, server, NOW), result, marks, nobody, () -> NOW);
    return new Pass(
            SCAN,
            new BatchBisector(goal, server, () -> NOW),
            recorder,
            new Limits(quota, () -> false, () -> false))
        .walk(new Span(1, JOBS));
  }

  @Test
  void writesEachJobOnceAndTheNewestFirst() throws InterruptedException {
    assertThat(walk(Long.MAX_VALUE, _ -> false, true).isEmpty()).isTrue();
    assertThat(written)
        .hasSize(JOBS)
        .doesNotHaveDuplicates()
        .isSortedAccordingTo(Comparator.reverseOrder());
    assertThat(result.succeeded()).isTrue();
  }

  @Test
  void stopsAtItsQuotaAndSaysWhatIsLeft() throws InterruptedException {
    assertThat(walk(500, _ -> false, true)).isEqualTo(new Span(1, JOBS - 500));
    assertThat(written).hasSize(500);
  }

  @Test
  void oneJobWhoseQueryFailsCostsNoOtherItsSummary() throws InterruptedException {
    walk(Long.MAX_VALUE, id -> id == 777, true);

    assertThat(written).hasSize(JOBS - 1).doesNotContain(777L);
    assertThat(marks.postponed()).containsExactly(new Candidate(777, 777));
  }

  @Test
  void aServerThatIsDownEndsThePassAndIsNoJobsFault() throws InterruptedException {
    assertThat(walk(Long.MAX_VALUE, _ -> true, false)).isEqualTo(new Span(1, JOBS));
    assertThat(written).isEmpty();
    assertThat(result.fault()).contains("refused");
    assertThat(marks.postponed()).isEmpty();
  }
}
