package jobstats.energy.job;

import java.util.Arrays;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import jobstats.core.job.Job;
import jobstats.core.series.Card;
import jobstats.core.series.Samples;
import jobstats.core.series.Window;

/** A job's share of one device's power, in a fixed number of equal steps over the job's time. */
public final class Trace {
  private final Window window;
  private final long runSeconds;
  private final Card card;
  private final double[] joules;
  private final double[] seconds;

  Trace(Job job, int steps, Card card) {
    this.window = Window.of(job);
    this.runSeconds = job.runSeconds();
    this.card = card;
    this.joules = new double[steps];
    this.seconds = new double[steps];
  }

  /** Adds {@code watts} held from {@code from} to {@code to}, both within the job's time. */
  void add(long from, long to, double watts) {
    double step = (double) window.millis() / steps();
    for (int i = stepAt(from), last = stepAt(to); i <= last; i++) {
      double millis =
          Math.min((double) (to - window.first()), (i + 1) * step)
              - Math.max((double) (from - window.first()), i * step);
      count(i, Math.max(0, millis) / 1000, watts);
    }
  }

  /** Adds readings that each stand for {@code millis}, so that the mean is theirs. */
  void addReadings(Samples watts, long millis) {
    for (int i = 0; i < watts.size(); i++) {
      count(stepAt(watts.time(i)), millis / 1000.0, watts.value(i));
    }
  }

  /** The device's name, if its exporter gives one; else empty. */
  public String model() {
    return card.model();
  }

  Card card() {
    return card;
  }

  public int steps() {
    return joules.length;
  }

  /** The mean power in one step, unless nothing was measured in it. */
  public OptionalDouble watts(int step) {
    return seconds[step] > 0
        ? OptionalDouble.of(joules[step] / seconds[step])
        : OptionalDouble.empty();
  }

  /** The mean power over the time that was measured. */
  public double meanWatts() {
    return Arrays.stream(joules).sum() / Arrays.stream(seconds).sum();
  }

  /** The energy over the job's time. Holes are filled at the mean power, but for a suspension. */
  public double joules() {
    return meanWatts()
        * Math.clamp(Arrays.stream(seconds).sum(), (double) runSeconds, window.millis() / 1000.0);
  }

  /** The power in each step, with holes at the mean power. */
  public double[] wattsByStep() {
    double mean = meanWatts();
    return IntStream.range(0, steps()).mapToDouble(i -> watts(i).orElse(mean)).toArray();
  }

  /** Each step's part of {@link #joules}. They add up to it, though some hold more readings. */
  public double[] joulesByStep() {
    double[] levels = wattsByStep();
    double sum = Arrays.stream(levels).sum();
    double scale = sum > 0 ? joules() / sum : 0;
    return Arrays.stream(levels).map(level -> level * scale).toArray();
  }

  /** How much of the job's run time was measured, from 0 to 1. */
  public double coverage() {
    return Math.min(1, Arrays.stream(seconds).sum() / (double) Math.max(1, runSeconds));
  }

  private void count(int step, double time, double watts) {
    seconds[step] += time;
    joules[step] += time * watts;
  }

  private int stepAt(long time) {
    return Math.clamp(
        (time - window.first()) * steps() / Math.max(1, window.millis()), 0, steps() - 1);
  }
}
