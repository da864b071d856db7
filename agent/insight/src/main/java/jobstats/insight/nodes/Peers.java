package jobstats.insight.nodes;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The visits of one workload, at one size, to one kind of node. Each is set against those nearest
 * in time, so that a workload may drift. No score depends on where a visit ran, which {@link
 * ChanceBound} needs.
 */
final class Peers {
  /** How many neighbours on each side: few for a workload that changes fast. */
  private static final int NARROW = 2;

  private static final int WIDE = 10;
  private static final int FARTHEST = 200;
  private static final int LEAST_SIBLINGS = 3;

  /** The scores are best at finding this slowdown, and rise with any other. */
  private static final double SOUGHT = Math.log(1.25);

  /** A few visits can agree by chance, so two more with this spread are assumed. */
  private static final double ASSUMED_SPREAD = 0.15;

  private static final double LEAST_SPREAD = 0.04;

  /** The scale of a logistic distribution whose standard deviation is 1. */
  private static final double LOGISTIC_SCALE = Math.sqrt(3) / Math.PI;

  /** The logarithm of how much likelier a failure is on a bad node. */
  private static final double FAILURE_SCORE = 2;

  private final List<Visit> visits;
  private final Trouble trouble;
  private final int width;
  private final double[] excess;
  private final double spread;

  private Peers(List<Visit> visits, Trouble trouble) {
    this.visits = visits;
    this.trouble = trouble;
    double[] wide = excesses(WIDE);
    double[] narrow = trouble == Trouble.SLOW ? excesses(NARROW) : wide;
    boolean drifts =
        Arrays.stream(narrow).map(Math::abs).sum() < Arrays.stream(wide).map(Math::abs).sum();
    width = drifts ? NARROW : WIDE;
    excess = drifts ? narrow : wide;
    double seen = Quantiles.deviation(Arrays.stream(excess));
    int count = visits.size() - 1;
    spread =
        Math.max(
            LEAST_SPREAD,
            Math.sqrt((count * seen * seen + 2 * ASSUMED_SPREAD * ASSUMED_SPREAD) / (count + 2)));
  }

  /** Empty if the runs were all in one place, or mostly ran until their limit. */
  static Optional<Peers> of(List<NodeRun> runs, Trouble trouble, boolean ofGpus) {
    if (trouble == Trouble.SLOW
        && 2 * runs.stream().filter(run -> run.result() == NodeRun.Result.TIMED_OUT).count()
            > runs.size()) {
      return Optional.empty();
    }
    List<Visit> visits = Visit.of(runs, trouble, ofGpus);
    return visits.size() < 2 ? Optional.empty() : Optional.of(new Peers(visits, trouble));
  }

  List<Visit> visits() {
    return visits;
  }

  /** False for a program that runs for a set time, on which no node has an effect. */
  boolean varies() {
    return Arrays.stream(excess).anyMatch(one -> Math.abs(one) > 0.01);
  }

  /** How far a visit's value lies above its neighbours'. */
  double excess(int visit) {
    return excess[visit];
  }

  /** More for a workload that repeats its time more exactly. */
  double weight() {
    return 1 / (spread * spread);
  }

  /**
   * How much each visit speaks for a bad node. For times that is a likelihood ratio under logistic
   * noise, in which one wild run counts no more than a clearly slow one.
   */
  double[] scores() {
    double scale = spread * LOGISTIC_SCALE;
    return Arrays.stream(excess)
        .map(
            one ->
                trouble == Trouble.SLOW
                    ? logDensity((one - SOUGHT) / scale) - logDensity(one / scale)
                    : FAILURE_SCORE * one)
        .toArray();
  }

  /** The visits nearest to one that did not have {@code part}. */
  List<Visit> elsewhere(int visit, NodePart part) {
    return neighbours(visit, width, other -> !other.parts().contains(part));
  }

  double usual(List<Visit> some) {
    double[] values = new double[some.size()];
    Arrays.setAll(values, i -> some.get(i).value());
    return trouble.usual(values, values.length);
  }

  private double[] excesses(int each) {
    double[] all = new double[visits.size()];
    Arrays.setAll(all, i -> visits.get(i).value() - usual(neighbours(i, each, _ -> true)));
    return all;
  }

  /** Tasks of the same array serve best, as they share its input. */
  private List<Visit> neighbours(int visit, int each, Predicate<Visit> allowed) {
    List<Visit> found = new ArrayList<>(2 * each);
    for (int step = -1; step <= 1; step += 2) {
      int most = found.size() + each;
      for (int i = visit + step;
          i >= 0 && i < visits.size() && found.size() < most && Math.abs(i - visit) <= FARTHEST;
          i += step) {
        if (allowed.test(visits.get(i))) {
          found.add(visits.get(i));
        }
      }
    }
    int array = visits.get(visit).first().array();
    if (array == 0) {
      return found;
    }
    List<Visit> siblings = new ArrayList<>(found);
    siblings.removeIf(other -> other.first().array() != array);
    return siblings.size() >= LEAST_SIBLINGS ? siblings : found;
  }

  private static double logDensity(double x) {
    return -Math.abs(x) - 2 * Math.log1p(Math.exp(-Math.abs(x)));
  }
}
