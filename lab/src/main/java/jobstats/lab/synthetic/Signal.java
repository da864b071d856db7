package jobstats.lab.synthetic;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.Map;
import java.util.function.LongToDoubleFunction;
import java.util.stream.LongStream;
import jobstats.lab.metrics.RemoteWrite;

/**
 * One series, as a function of time in milliseconds, scraped from {@code first} to {@code last}.
 */
record Signal(String name, long first, long last, LongToDoubleFunction value) {
  static final int STEP = 30_000;

  /** Scraped while {@code job} runs, at {@code phase} within each step. */
  static Signal during(SyntheticJob job, int phase, String name, LongToDoubleFunction value) {
    long start = job.start() * 1000;
    return new Signal(name, start + Math.floorMod(phase - start, STEP), job.end() * 1000, value);
  }

  long lastTime() {
    return times(first, last).max().orElseThrow();
  }

  DoubleSummaryStatistics statistics() {
    return times(first, last).mapToDouble(value).summaryStatistics();
  }

  /** Writes the samples from {@code from} to {@code to}, both included. */
  void write(RemoteWrite out, Map<String, String> labels, long from, long to) {
    long[] times = times(from, to).toArray();
    if (times.length > 0) {
      out.add(name, labels, times, Arrays.stream(times).mapToDouble(value).toArray());
    }
  }

  private LongStream times(long from, long to) {
    return LongStream.rangeClosed(
            Math.max(0, Math.ceilDiv(from - first, STEP)),
            Math.floorDiv(Math.min(to, last) - first, STEP))
        .map(i -> first + i * STEP);
  }
}
