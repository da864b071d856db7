package jobstats.insight.timeline;

import java.util.Arrays;
import java.util.OptionalDouble;

/** The mean and peak of one resource on one node or GPU, in equal steps of time. */
public final class Curve {

  private final float[] highs;
  private final double[] sums;
  private final int[] counts;
  private double capacity;

  Curve(int size) {

    highs = new float[size];
    sums = new double[size];
    counts = new int[size];
  }

  public int size() {
    return counts.length;
  }

  /** Whether the stretch has a sample. Its figures are NaN if not. */
  public boolean has(int index) {
    return counts[index] > 0;
  }

  public double mean(int index) {
    return sums[index] / counts[index];
  }

  public double peak(int index) {
    return has(index) ? highs[index] : Double.NaN;
  }

  /** The most that the job could use, in the curve's unit. */
  public OptionalDouble capacity() {
    return capacity > 0 ? OptionalDouble.of(capacity) : OptionalDouble.empty();
  }

  boolean isEmpty() {
    return Arrays.stream(counts).allMatch(count -> count == 0);
  }

  void add(int index, double value) {

    highs[index] = Math.max(highs[index], (float) value);
    sums[index] += value;
    counts[index]++;
  }

  void allow(double value) {
    capacity = Math.max(capacity, value);
  }
}
