package jobstats.core.summary;

import jobstats.core.series.Samples;

/** The running figures of one quantity on one node or GPU, fed in order of time. */
final class Running {
  private double first;
  private double peak;
  private double sum;
  private long count;
  private long lastTime;
  private long longestGap;

  Running(long startMillis) {
    lastTime = startMillis;
  }

  void add(Samples samples) {
    if (count == 0) {
      first = samples.value(0);
    }
    for (int i = 0; i < samples.size(); i++) {
      peak = Math.max(peak, samples.value(i));
      sum += samples.value(i);
      longestGap = Math.max(longestGap, samples.time(i) - lastTime);
      lastTime = samples.time(i);
    }
    count += samples.size();
  }

  double first() {
    return first;
  }

  double peak() {
    return peak;
  }

  double mean() {
    return sum / count;
  }

  long lastTime() {
    return lastTime;
  }

  /** In milliseconds; the wait for the first sample counts. */
  long longestGap() {
    return longestGap;
  }
}
