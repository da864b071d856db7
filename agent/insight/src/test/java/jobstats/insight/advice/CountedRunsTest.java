package jobstats.insight.advice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import jobstats.core.job.CountGaps;
import jobstats.core.job.JobState;
import jobstats.insight.totals.Totals;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Waste and advice from Slurm's own counts. */
class CountedRunsTest {
  private static final double GB = MadeCluster.GB;
  private static final CountGaps KILLED = new CountGaps(true, false, false, false, 0);
  private static final CountGaps NO_MEMORY = new CountGaps(true, true, false, false, 0);
  private static final CountGaps OVER_SSH = new CountGaps(false, false, true, false, 0);
  private static final CountGaps BRIEF = new CountGaps(false, false, false, true, 0);

  @Test
  void wholeCountsBookWasteAndAreMarked() {
    Totals sums = Totals.ofRow(counted(_ -> {}).assessed());

    assertThat(sums.cores().wasted()).hasValue(6);
    assertThat(sums.wastedMemoryGbHours()).hasValue(90);
    assertThat(sums.countedNote().orElseThrow()).contains("100% of these core-hours");
    assertThat(Totals.ofRow(new MadeRun().assessed()).countedNote()).isEmpty();
  }

  @Test
  void countsThatMayLackMuchBookNoWaste() {
    for (MadeRun run :
        List.of(
            counted(own -> own.state = JobState.TIMEOUT),
            counted(own -> own.state = JobState.CANCELLED),
            counted(own -> own.gaps = KILLED),
            counted(own -> own.gaps = OVER_SSH))) {
      assertThat(run.assessed().hours().cores().wasted()).isEmpty();
      assertThat(run.assessed().caveat().orElseThrow())
          .contains("CPU time is not known", "02:00:00");
    }
    for (CountGaps gaps : List.of(NO_MEMORY, OVER_SSH, BRIEF)) {
      assertThat(counted(own -> own.gaps = gaps).assessed().hours().memory().wasted()).isEmpty();
    }
  }

  @Test
  void aKilledJobThatWasBusyThroughoutIsKnown() {
    MadeRun run = counted(own -> own.state = JobState.TIMEOUT);
    run.busy = new double[] {7.6};

    assertThat(run.assessed().efficiency().cpu().orElseThrow().percent())
        .isCloseTo(95, within(1e-6));
  }

  @Test
  void theMarginIsWiderAndAllowsForStepsThatOverlap() {
    assertThat(advised(own -> own.summarised = true)).isEqualTo(13 * GB);
    assertThat(advised(_ -> {})).isEqualTo(16 * GB);
    assertThat(advised(own -> own.gaps = new CountGaps(false, false, false, false, 10 * GB)))
        .isEqualTo(31 * GB);
  }

  @Test
  void countsWithAGapCutNothing() {
    for (CountGaps gaps : List.of(KILLED, OVER_SSH, BRIEF)) {
      assertThat(advised(own -> own.gaps = gaps)).isEqualTo(100 * GB);
    }
    assertThat(advised(own -> own.peak = 0)).isEqualTo(100 * GB);
    assertThat(advised(own -> own.peak = 0.003)).isEqualTo(100 * GB);
  }

  @Test
  void pageCacheIsNoReasonForMoreButAKillIs() {
    assertThat(advised(own -> own.peak = 99.9)).isEqualTo(100 * GB);
    assertThat(advised(own -> own.gaps = NO_MEMORY)).isEqualTo(200 * GB);
  }

  @Property(seed = "30", tries = 200)
  void countsNeverCutMoreThanASummaryOfTheSameRuns(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    double[] peaks =
        random.doubles(random.nextInt(1, 12), 0.01, random.nextDouble(0.02, 94)).toArray();

    assertThat(advised(peaks.length, own -> own.peak = peaks[(int) own.id - 1]))
        .isGreaterThanOrEqualTo(
            advised(
                peaks.length,
                own -> {
                  own.peak = peaks[(int) own.id - 1];
                  own.summarised = true;
                }));
  }

  /** An hour on 2 of 8 cores, with 10 of 100 GB. */
  private static MadeRun counted(Consumer<MadeRun> changes) {
    MadeRun run = new MadeRun();
    run.summarised = false;
    run.gigabytes = 100;
    run.peak = 10;
    run.busy = new double[] {2};
    changes.accept(run);
    return run;
  }

  private static double advised(Consumer<MadeRun> changes) {
    return advised(10, changes);
  }

  private static double advised(int count, Consumer<MadeRun> changes) {
    List<PastRun> runs =
        LongStream.rangeClosed(1, count)
            .mapToObj(
                id -> counted(((Consumer<MadeRun>) own -> own.id = id).andThen(changes)).run())
            .toList();
    return Demand.of(new History(runs, 0)).bytes(runs.getFirst().asked(), false);
  }
}
