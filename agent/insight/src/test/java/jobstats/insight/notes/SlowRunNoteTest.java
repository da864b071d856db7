package jobstats.insight.notes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobState;
import jobstats.insight.advice.History;
import jobstats.insight.advice.MadeCluster;
import jobstats.insight.advice.MadeRun;
import jobstats.insight.advice.PastRun;
import jobstats.insight.advice.RunHistorySource;
import jobstats.insight.compare.UsualTime;
import jobstats.insight.script.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlowRunNoteTest {
  @Test
  void aRunFarAboveASteadyWorkloadPointsToCompare() {
    assertThat(note(6300, _ -> {}, 3500, 3700, 3600, 3550, 3650).map(Note::message))
        .hasValue(
            "This run took 75% longer than the median of the last 5 runs of this workload and size"
                + " (01:00:00). `jobstats compare 99` shows what differed.");
  }

  @Test
  void oneEarlierOddRunDoesNotHideIt() {
    assertThat(note(6300, _ -> {}, 3500, 3700, 3600, 9000, 3550, 3650, 3600, 3580)).isPresent();
  }

  @Test
  void noNoteWithFewRunsAnotherSizeOrAFailure() {
    assertThat(note(6300, _ -> {}, 3600, 3600, 3600, 3600)).isEmpty();
    assertThat(note(4500, _ -> {}, 3600, 3600, 3600, 3600, 3600)).isEmpty();
    assertThat(note(6300, run -> run.cores = 4, 3600, 3600, 3600, 3600, 3600)).isEmpty();
    assertThat(note(6300, run -> run.state = JobState.FAILED, 3600, 3600, 3600, 3600, 3600))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"log-normal", "uniform", "two inputs", "rare large input", "growing"})
  void workloadsThatVaryWithTheirInputAreSeldomFlagged(String kind) {
    Random random = new Random(kind.hashCode());
    int flagged = 0;
    int runs = 0;
    for (int workload = 0; workload < 100; workload++) {
      long[] times = new long[60];
      Arrays.setAll(
          times,
          i ->
              (long)
                  (3600
                      * (1 + 0.03 * random.nextGaussian())
                      * switch (kind) {
                        case "log-normal" -> Math.exp(0.5 * random.nextGaussian());
                        case "uniform" -> random.nextDouble(0.3, 3);
                        case "two inputs" -> random.nextBoolean() ? 1.0 : 3.0;
                        case "rare large input" -> random.nextInt(5) == 0 ? 3.0 : 1.0;
                        default -> Math.pow(1.04, i);
                      }));
      for (int i = 5; i < times.length; i++, runs++) {
        flagged +=
            UsualTime.of(Arrays.stream(times, Math.max(0, i - 50), i)).isUnusuallyLong(times[i])
                ? 1
                : 0;
      }
    }

    assertThat((double) flagged / runs).isLessThan(0.02);
  }

  private static Optional<Note> note(long seconds, Consumer<MadeRun> change, long... earlier) {
    List<PastRun> runs = new ArrayList<>();
    for (long time : earlier) {
      runs.add(made(runs.size() + 1, time).run());
    }
    MadeRun own = made(99, seconds);
    change.accept(own);
    runs.add(own.run());
    return SlowRunNote.of(
        new MadeCluster().diagnosis(own.assessed()),
        new RunHistorySource() {
          @Override
          public History history(Attempt job) {
            return new History(runs, 0);
          }

          @Override
          public Request request(Attempt job) {
            return Request.UNKNOWN;
          }
        });
  }

  private static MadeRun made(long id, long seconds) {
    MadeRun run = new MadeRun();
    run.id = id;
    run.seconds = seconds;
    run.limit = 86_400;
    return run;
  }
}
