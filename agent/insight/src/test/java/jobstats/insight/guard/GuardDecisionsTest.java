package jobstats.insight.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import jobstats.core.config.Config;
import jobstats.core.prometheus.Metrics;
import org.junit.jupiter.api.Test;

/** The guard's rules, over random loads, gaps, suspensions, failures, clocks and passes. */
class GuardDecisionsTest {
  private static final long START = 1_800_000_000;
  private static final int PERIOD = MadeGpus.PERIOD;
  private static final int SAMPLES = 1200;
  private static final long WARN = 1200;
  private static final long NOTICE = 1800;

  private final List<Long> warnings = new ArrayList<>();
  private double[][] loads;
  private boolean[] suspended;
  private boolean any;
  private long now;

  @Test
  void noCancellationBreaksARule() {
    int cancellations = 0;
    for (long seed = 0; seed < 400; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      draw(random);
      OptionalLong cancelled = live(random, true);
      if (cancelled.isPresent()) {
        cancellations++;
        long warned = warnings.getLast();
        assertThat(now - warned)
            .as("the notice, with seed %d", seed)
            .isGreaterThanOrEqualTo(NOTICE);
        long idle =
            IntStream.range(0, loads.length).filter(gpu -> restedSince(gpu, warned)).count();
        assertThat(idle)
            .as("idle GPUs, with seed %d", seed)
            .isGreaterThanOrEqualTo(any ? 1 : loads.length);
      }
    }
    assertThat(cancellations).isBetween(40, 360);
  }

  @Test
  void withoutFaultsAHungJobGetsOneWarningAndIsCancelledOnTime() {
    for (long seed = 0; seed < 50; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      draw(random);
      int hang = random.nextInt(SAMPLES / 2);
      Arrays.fill(suspended, false);
      for (double[] gpu : loads) {
        Arrays.fill(gpu, 0, hang, 80);
        Arrays.fill(gpu, hang, SAMPLES, 0);
      }

      long late =
          live(random, false).orElseThrow() - (START + (long) hang * PERIOD + WARN + NOTICE);

      assertThat(warnings).hasSize(1);
      assertThat(late).isBetween(0L, 2L * 240 + PERIOD);
    }
  }

  private void draw(SplittableRandom random) {
    any = random.nextBoolean();
    loads = new double[random.nextInt(1, 4)][SAMPLES];
    suspended = new boolean[SAMPLES];
    for (int events = random.nextInt(60); events > 0; events--) {
      int from = random.nextInt(SAMPLES);
      int to = Math.min(SAMPLES, from + (random.nextBoolean() ? 1 : random.nextInt(1, 60)));
      Arrays.fill(
          loads[random.nextInt(loads.length)], from, to, random.nextBoolean() ? 1 : Double.NaN);
    }
    for (int pauses = random.nextInt(-2, 3); pauses > 0; pauses--) {
      int from = random.nextInt(SAMPLES - 200);
      Arrays.fill(suspended, from, from + random.nextInt(1, 200), true);
    }
  }

  /** Runs passes until one cancels the job. */
  private OptionalLong live(SplittableRandom random, boolean faults) {
    Config site =
        MadeGpus.site(
            "guard: {policies: [{name: a, warn_after: 20m, cancel_after: 50m, idle_gpus: %s}]}"
                .formatted(any ? "any" : "all"));
    GuardConfig guard = GuardConfig.of(site);
    Metrics server = new MadeGpus(site.prometheus(), List.of(loads), START, () -> now);
    GuardDecisions decisions = new GuardDecisions(Map.of());
    warnings.clear();
    long skew = 0;
    for (now = START + 1;
        now < START + (long) SAMPLES * PERIOD;
        now += random.nextLong(1, faults && random.nextInt(20) == 0 ? 6000 : 240)) {
      int fault = faults ? random.nextInt(60) : -1;
      skew = fault == 0 ? random.nextLong(-7200, 7200) : fault < 10 ? 0 : skew;
      decisions = fault == 1 ? new GuardDecisions(Map.of()) : decisions;
      int sample = (int) ((now - START) / PERIOD);
      if (suspended[sample] || now + skew <= START) {
        continue;
      }
      long paused = PERIOD * IntStream.range(0, sample).filter(i -> suspended[i]).count();
      Moment moment = new Moment((now + skew) * 1000, now * 1000);
      CoveredJob covered =
          CoveredJob.of(
                  MadeGpus.attempt("7", START, now + skew, paused, loads.length, ""),
                  new JobRequest(loads.length, false, ""),
                  guard,
                  site.prometheus())
              .orElseThrow();
      GuardDecisions.Due due =
          IdleJobFinder.review(List.of(covered), decisions, moment, guard, server).due();
      // The canceller refuses one whose samples go on to show work.
      if (due.cancellations().stream().anyMatch(action -> !action.period().resumes())) {
        return OptionalLong.of(now);
      }
      if (!due.warnings().isEmpty() && (!faults || random.nextInt(4) > 0)) {
        warnings.add(now);
        // A killed pass has sent its mail, and kept no record.
        if (fault != 2) {
          decisions.warned(due.warnings().getFirst(), moment);
        }
      }
    }
    return OptionalLong.empty();
  }

  /** Without work, a suspension, or more than two lost scrapes in a row. */
  private boolean restedSince(int gpu, long warned) {
    int lost = 0;
    for (int i = (int) ((warned - START) / PERIOD); i <= (now - START) / PERIOD; i++) {
      lost = Double.isNaN(loads[gpu][i]) ? lost + 1 : 0;
      if (loads[gpu][i] > 0 || suspended[i] || lost > 3) {
        return false;
      }
    }
    return true;
  }
}
