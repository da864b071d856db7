package jobstats.energy.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.function.LongToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.series.Card;
import jobstats.core.series.Samples;
import jobstats.core.series.Window;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PowerSplitTest {
  private static final long PERIOD = 30_000;
  private static final Window HOUR = new Window(0, 3_600_000);
  private static final Job JOB =
      new Job(
          "lab",
          7,
          "7",
          Optional.empty(),
          0,
          3600,
          0,
          false,
          false,
          new Allocation(1, 1, OptionalDouble.empty(), 0, Map.of(), false),
          "n1");

  @Property(seed = "7", tries = 300)
  void sharesNeverAddUpToMoreThanTheDevice(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Map<String, Window> jobs = new HashMap<>();
    Map<String, StepFunction> users = new HashMap<>();
    for (int job = random.nextInt(1, 9); job > 0; job--) {
      long start = random.nextLong(3_000_000);
      Window window = new Window(start, start + random.nextLong(1000, 600_000));
      Samples.Builder counter = new Samples.Builder(20);
      double seconds = 0;
      for (long time = start + random.nextLong(PERIOD); time <= window.last(); time += PERIOD) {
        seconds =
            random.nextInt(30) == 0 ? 0 : seconds + random.nextInt(3) * random.nextDouble(900);
        if (random.nextInt(5) > 0) {
          counter.add(time, seconds);
        }
      }
      jobs.put("j" + job, window);
      users.put("j" + job, StepFunction.ofCounter(counter.take(), PERIOD));
    }
    double[] watts = random.doubles(121, 0, 400).toArray();
    double[] booked = new double[120];
    // Each job has a batch of its own, and so a grid that starts elsewhere.
    jobs.forEach(
        (job, window) -> {
          Intervals grid = Intervals.over(window, PERIOD);
          Trace trace = new Trace(JOB, 120, Card.NONE);
          new PowerSplit(grid, users)
              .share(job, window.first(), window.last())
              .orElseThrow()
              .book(Arrays.copyOfRange(watts, (int) (grid.origin() / PERIOD), watts.length), trace);
          for (int i = 0; i < booked.length; i++) {
            booked[i] +=
                trace.watts(i).orElse(0)
                    * (double) window.overlap(new Window(i * PERIOD, (i + 1) * PERIOD)).millis()
                    / PERIOD;
          }
        });
    for (int i = 0; i < booked.length; i++) {
      assertThat(booked[i]).isBetween(0.0, watts[i] + 1e-6);
    }
  }

  @Test
  void followsCpuTime() {
    assertThat(watts(split(Map.of("a", 3.0, "b", 1.0)), "a")).isCloseTo(150, within(1e-3));
  }

  @Test
  void idleJobsShareAlike() {
    assertThat(watts(split(Map.of("a", 0.0, "b", 0.0)), "a")).isCloseTo(100, within(1e-3));
  }

  @Test
  void loadOutsideJobsTakesItsShare() {
    PowerSplit split = split(Map.of("a", 2.0));
    split.allowFor(sampled(_ -> 8));
    assertThat(watts(split, "a")).isCloseTo(50, within(1e-3));
  }

  private static PowerSplit split(Map<String, Double> cores) {
    Map<String, StepFunction> users = new HashMap<>();
    cores.forEach(
        (job, busy) ->
            users.put(
                job, StepFunction.ofCounter(sampled(time -> busy * (double) time / 1000), PERIOD)));
    return new PowerSplit(Intervals.over(HOUR, PERIOD), users);
  }

  private static Samples sampled(LongToDoubleFunction value) {
    Samples.Builder samples = new Samples.Builder(121);
    LongStream.rangeClosed(0, 120)
        .forEach(i -> samples.add(i * PERIOD, value.applyAsDouble(i * PERIOD)));
    return samples.take();
  }

  private static double watts(PowerSplit split, String job) {
    Trace trace = new Trace(JOB, 1, Card.NONE);
    split
        .share(job, HOUR.first(), HOUR.last())
        .orElseThrow()
        .book(DoubleStream.generate(() -> 200).limit(121).toArray(), trace);
    return trace.meanWatts();
  }
}
