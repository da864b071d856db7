package jobstats.insight.nodes;

/** What a node can do to a run. */
enum Trouble {
  SLOW,
  FAILING;

  boolean counts(NodeRun run) {
    return this == FAILING || run.isTimed();
  }

  /** The logarithm of its time, or 1 if it failed. */
  double valueOf(NodeRun run) {
    return this == SLOW ? Math.log(run.seconds()) : run.result().isFailure() ? 1 : 0;
  }

  /** What is usual among the first {@code count} values, which it may reorder. */
  double usual(double[] values, int count) {
    if (this == SLOW) {
      return Quantiles.median(values, count);
    }
    double sum = 0;
    for (int i = 0; i < count; i++) {
      sum += values[i];
    }
    return sum / count;
  }
}
