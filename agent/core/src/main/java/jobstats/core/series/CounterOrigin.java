package jobstats.core.series;

import jobstats.core.job.Job;

/**
 * From when a node's samples are an attempt's own. A requeued job keeps its id, so on the same node
 * its old cgroup can be scraped once more, or be used again.
 *
 * @param first in milliseconds since 1970
 * @param inherited whether the CPU counter goes on from an earlier row's
 */
record CounterOrigin(long first, boolean inherited) {
  /** The window in which the CPU counter shows whether the cgroup is an earlier attempt's. */
  static Window aroundStart(Job job, long period) {
    return new Window(job.start() * 1000 - period * 3 / 2, job.start() * 1000 + period * 7 / 2);
  }

  /** {@code counter} has the samples of {@link #aroundStart}. */
  static CounterOrigin of(Job job, Samples counter, long period) {
    long start = job.start() * 1000;
    int first = counter.indexFrom(start);
    if (job.resized() || first == counter.size()) {
      return new CounterOrigin(start, job.resized());
    }
    double cores = (double) job.allocation().cpus() / job.allocation().nodes();
    boolean tooHigh =
        counter.value(first) > 1.1 * cores * ((counter.time(first) - start) / 1000.0 + 2);
    boolean goesOn =
        first > 0
            && counter.value(first - 1) > 0
            && counter.value(first) >= counter.value(first - 1);
    for (int i = first + 1; i < counter.size() && counter.time(i) <= job.end() * 1000; i++) {
      // Two replicas' samples of one round can be out of order by a hair.
      boolean falls = counter.value(i) < 0.9 * counter.value(i - 1);
      boolean atOnce = counter.time(i - 1) - counter.time(first) <= period / 2;
      if (falls && (tooHigh || goesOn || atOnce)) {
        return new CounterOrigin(counter.time(i - 1) + 1, false);
      }
    }
    return goesOn
        ? new CounterOrigin(counter.time(first) + 1, tooHigh)
        : new CounterOrigin(start, false);
  }
}
