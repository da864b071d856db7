package jobstats.core.series;

/**
 * Drops the samples of a CPU counter that cannot be true. Each would be taken for a counter that
 * starts again, and so count the time before it twice.
 */
final class CounterGlitches {
  private CounterGlitches() {}

  /** {@code cpus} is the job's allocation; 0 if it is not known. */
  static Samples without(Samples counter, int cpus) {
    // Where Slurm counts cores, a job has twice as many threads.
    double fastest = cpus > 0 ? 2.0 * cpus : Quantity.CPUS.most();
    int first = 0;
    while (first < counter.size() && !isGlitch(counter, first, fastest)) {
      first++;
    }
    return first == counter.size()
        ? counter
        : counter.where(time -> !isGlitch(counter, counter.indexFrom(time), fastest));
  }

  /** A lone dip or spike, between neighbours that agree; or a last sample beyond any node. */
  private static boolean isGlitch(Samples counter, int i, double fastest) {
    if (i == 0) {
      return false;
    }
    if (i + 1 == counter.size()) {
      return outruns(counter, i - 1, Quantity.CPUS.most());
    }
    double before = counter.value(i - 1);
    double after = counter.value(i + 1);
    return before <= after
        && ((counter.value(i) < before && outruns(counter, i, fastest))
            || (counter.value(i) > after && outruns(counter, i - 1, fastest)));
  }

  private static boolean outruns(Samples counter, int i, double cores) {
    return counter.value(i + 1) - counter.value(i)
        > cores * ((counter.time(i + 1) - counter.time(i)) / 1000.0 + 1);
  }
}
