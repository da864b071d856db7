package jobstats.insight.advice;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jobstats.core.job.JobState;
import jobstats.insight.assessment.Share;
import jobstats.insight.workload.Launcher;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class BacktestTest {
  private static final long DAY = 86_400;

  @Test
  void theStepGrowsWithTheEvidence() {
    List<PastRun> runs = LongStream.range(0, 60).mapToObj(day -> run(day * DAY, 0, 3600)).toList();
    List<Long> minutes =
        Backtest.replay(runs).stream().map(trial -> trial.seconds().orElse(0) / 60).toList();
    assertThat(minutes.subList(0, 4)).containsExactly(0L, 865L, 620L, 480L);
    assertThat(minutes.getLast()).isEqualTo(75);
  }

  @Test
  void aRunThatStillGoesIsALowerBound() {
    assertThat(
            Backtest.replay(List.of(run(0, 0, 600), run(0, 0, 80_000), run(50_000, 0, 600)))
                .getLast()
                .seconds())
        .isEmpty();
  }

  @Test
  void onlyARunThatAnEndedOneOvertookMakesTheStepSmaller() {
    PastRun first = run(0, 0, 3600);
    PastRun next = run(DAY, 0, 3600);
    assertThat(
            Stream.of(
                List.of(first, next),
                List.of(first, run(3600, DAY, 3600), next),
                List.of(first, run(3599, DAY, 3600), next)))
        .map(runs -> Backtest.replay(runs).getLast().seconds().orElseThrow() / 60)
        .containsExactly(865L, 865L, 1080L);
  }

  @Test
  void scoresWhatWasKilledAndCut() {
    Backtest.Score score =
        new History(List.of(run(0, 0, 3600), run(DAY, 0, 3600), run(2 * DAY, 0, 80_000)), 0)
            .backtest()
            .time();
    assertThat(List.of(score.advised(), score.killed())).containsExactly(2L, 1L);
    assertThat(score.cutShare()).contains(new Share(DAY - 865 * 60, 3 * DAY - 87_200));
  }

  @Test
  void memoryIsWeighedByRunTime() {
    Backtest backtest = new Backtest();
    PastRun brief = MadeRun.with(run -> run.peak = 2).run();
    PastRun nineHours =
        MadeRun.with(
                run -> {
                  run.peak = 2;
                  run.seconds = 9 * 3600;
                })
            .run();

    backtest.add(
        new Backtest.Trial(
            brief, OptionalLong.empty(), OptionalDouble.of(2 * MadeCluster.GB), false));
    backtest.add(
        new Backtest.Trial(nineHours, OptionalLong.empty(), OptionalDouble.empty(), false));

    assertThat(backtest.memory().cutShare().map(Share::percent)).contains(10.0);
  }

  @Property(seed = "16", tries = 100)
  void adviceKnowsNothingOfTheFutureAndFitsThePast(@ForAll long seed) {
    Random random = new Random(seed);
    List<PastRun> runs =
        LongStream.range(0, 30)
            .mapToObj(
                i ->
                    run(
                        i * 5000 + random.nextInt(5000),
                        random.nextInt(9000),
                        1 + random.nextInt(20_000)))
            .toList();
    List<Backtest.Trial> trials = Backtest.replay(runs);
    int at = random.nextInt(runs.size());
    long now = runs.get(at).submitted();
    List<PastRun> otherFuture =
        runs.stream()
            .limit(at + 1)
            .map(
                run ->
                    run.end() <= now
                        ? run
                        : run(
                            run.submitted(), run.start() - run.submitted(), run.seconds() + 40_000))
            .toList();

    assertThat(Backtest.replay(otherFuture).getLast().seconds())
        .isEqualTo(trials.get(at).seconds());
    assertThat(runs)
        .filteredOn(run -> run.end() <= now)
        .allMatch(run -> run.seconds() < trials.get(at).seconds().orElse(DAY));
  }

  private static PastRun run(long submitted, long wait, long seconds) {
    return new PastRun(
        "1",
        submitted,
        submitted,
        submitted + wait,
        submitted + wait + seconds,
        seconds,
        seconds,
        false,
        false,
        JobState.COMPLETED,
        Launcher.SCRIPT,
        new ResourceRequest("main", 1, 1, 1, 0, "", 0, DAY),
        PeakUsage.NONE);
  }
}
