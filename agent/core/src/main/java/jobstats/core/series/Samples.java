package jobstats.core.series;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongPredicate;

/** Values in order of time, which is in milliseconds since 1970. Immutable. */
public final class Samples {
  /** A series whose last sample is older than so many periods has stopped. */
  public static final int FRESH_PERIODS = 3;

  public static final Samples NONE = new Samples(new long[0], new double[0], 0, 0);

  private final long[] times;
  private final double[] values;
  private final int from;
  private final int to;

  private Samples(long[] times, double[] values, int from, int to) {
    this.times = times;
    this.values = values;
    this.from = from;
    this.to = to;
  }

  /** Collects samples that come in order of time. */
  public static final class Builder {
    private long[] times;
    private double[] values;
    private int size;

    public Builder(int expected) {
      times = new long[Math.max(1, expected)];
      values = new double[times.length];
    }

    public void add(long time, double value) {
      if (size == times.length) {
        times = Arrays.copyOf(times, size * 2);
        values = Arrays.copyOf(values, size * 2);
      }
      times[size] = time;
      values[size++] = value;
    }

    /** The samples so far. The builder starts again, and keeps its room. */
    public Samples take() {
      return takeBeside(NONE);
    }

    /** Like {@link #take}, but shares the times of {@code sibling} if they are equal. */
    public Samples takeBeside(Samples sibling) {
      boolean same = Arrays.equals(times, 0, size, sibling.times, 0, sibling.times.length);
      Samples samples =
          new Samples(
              same ? sibling.times : Arrays.copyOf(times, size),
              Arrays.copyOf(values, size),
              0,
              size);
      size = 0;
      return samples;
    }
  }

  /** The most time between two samples that is no hole: two lost scrapes, and a late third. */
  public static long longestGap(long periodMillis) {
    return periodMillis * FRESH_PERIODS + periodMillis / 2;
  }

  public int size() {
    return to - from;
  }

  public boolean isEmpty() {
    return to == from;
  }

  public long time(int index) {
    return times[from + index];
  }

  public double value(int index) {
    return values[from + index];
  }

  /** The samples from {@code first} to {@code last}, both included. */
  public Samples between(long first, long last) {
    return first > last
        ? NONE
        : new Samples(times, values, from + indexFrom(first), from + indexFrom(last + 1));
  }

  /** The index of the first sample at or after {@code time}; the size if there is none. */
  public int indexFrom(long time) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (times[middle] < time) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low - from;
  }

  /** The index of the sample nearest to {@code time}, or -1 if none is within {@code reach}. */
  public int nearest(long time, long reach) {
    int after = indexFrom(time);
    long ahead = after < size() ? time(after) - time : Long.MAX_VALUE;
    long behind = after > 0 ? time - time(after - 1) : Long.MAX_VALUE;
    if (Math.min(ahead, behind) > reach) {
      return -1;
    }
    return ahead <= behind ? after : after - 1;
  }

  /** The values times {@code scale}, without those that are then negative or above {@code most}. */
  public Samples scaled(double scale, double most) {
    int plain = 0;
    while (scale == 1 && plain < size() && value(plain) >= 0 && value(plain) <= most) {
      plain++;
    }
    if (plain == size()) {
      return this;
    }
    Builder kept = new Builder(size());
    for (int i = 0; i < size(); i++) {
      double value = value(i) * scale;
      if (value >= 0 && value <= most) {
        kept.add(time(i), value);
      }
    }
    return kept.take();
  }

  /** These times, each with {@code value}. */
  Samples constant(double value) {
    double[] same = new double[size()];
    Arrays.fill(same, value);
    return new Samples(Arrays.copyOfRange(times, from, to), same, 0, size());
  }

  Samples negated() {
    return new Samples(
        Arrays.copyOfRange(times, from, to),
        Arrays.stream(values, from, to).map(value -> -value).toArray(),
        0,
        size());
  }

  /** The highest value; 0 if there is none. */
  public double peak() {
    return Arrays.stream(values, from, to).max().orElse(0);
  }

  Samples where(LongPredicate atTime) {
    Builder kept = new Builder(size());
    for (int i = 0; i < size(); i++) {
      if (atTime.test(time(i))) {
        kept.add(time(i), value(i));
      }
    }
    return kept.take();
  }

  /** The sum at each instant. Where {@code other} has no sample, an optional one adds nothing. */
  Samples plus(Samples other, long reach, boolean optional) {
    Builder sums = new Builder(size());
    for (int i = 0; i < size(); i++) {
      int partner =
          i < other.size() && other.time(i) == time(i) ? i : other.nearest(time(i), reach);
      if (partner >= 0) {
        sums.add(time(i), value(i) + other.value(partner));
      } else if (optional) {
        sums.add(time(i), value(i));
      }
    }
    return sums.take();
  }

  /** These samples, and those of {@code other} that are further than {@code reach} from them. */
  Samples filledFrom(Samples other, long reach) {
    if (isEmpty()) {
      return other;
    }
    Samples extra = other.where(time -> nearest(time, reach) < 0);
    Builder merged = new Builder(size() + extra.size());
    for (int i = 0, j = 0; i < size() || j < extra.size(); ) {
      if (j == extra.size() || (i < size() && time(i) <= extra.time(j))) {
        merged.add(time(i), value(i++));
      } else {
        merged.add(extra.time(j), extra.value(j++));
      }
    }
    return merged.take();
  }

  /** One series from the copies and pieces that replicas and relabelling leave. */
  public static Samples merged(List<Samples> copies, long reach) {
    if (copies.size() == 1) {
      return copies.getFirst();
    }
    return copies.stream()
        .sorted(Comparator.comparingInt(Samples::size).reversed())
        .reduce(NONE, (a, b) -> a.filledFrom(b, reach));
  }
}
