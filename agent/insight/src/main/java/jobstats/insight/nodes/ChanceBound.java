package jobstats.insight.nodes;

import java.util.stream.IntStream;

/**
 * Bounds the chance that a healthy node gets scores as high as one did, whatever the noise is like.
 *
 * <p>On a healthy node, each visit is a random draw from its {@link Peers}. So for any rate t,
 * exp(t × score) divided by the mean of that over the peers is 1 on average, and the product over
 * the visits reaches 1/p with a chance of at most p. That is Chernoff's bound, which also holds for
 * the best rate. For example, a node that clearly had the slowest of 20 visits, in each of three
 * workloads, gets 20³: a chance of 1 in 8,000.
 */
final class ChanceBound {
  private static final double[] RATES = {0.04, 0.1, 0.2, 0.35, 0.55, 0.8, 1.1, 1.6, 2.5, 5};

  private final float[] total = new float[RATES.length];
  private final float[] ofUser = new float[RATES.length];
  private final float[] ofStrongestUser = new float[RATES.length];
  private int user = -1;

  /** For each rate, the logarithm of that mean. */
  static double[] means(double[] scores) {
    double[] means = new double[RATES.length];
    for (int i = 0; i < RATES.length; i++) {
      double sum = 0;
      for (double score : scores) {
        sum += Math.exp(RATES[i] * score);
      }
      means[i] = Math.log(sum / scores.length);
    }
    return means;
  }

  /** One user's visits must all come before the next user's. */
  void add(int owner, double score, double[] means) {
    for (int i = 0; i < RATES.length; i++) {
      if (owner != user) {
        ofStrongestUser[i] = Math.max(ofStrongestUser[i], ofUser[i]);
        ofUser[i] = 0;
      }
      float term = (float) (RATES[i] * score - means[i]);
      total[i] += term;
      ofUser[i] += term;
    }
    user = owner;
  }

  /** The logarithm of one over the chance. */
  double strength() {
    return IntStream.range(0, RATES.length).mapToDouble(i -> total[i]).max().orElseThrow();
  }

  /** The same, without the user whose runs say most. */
  double strengthOfOthers() {
    return IntStream.range(0, RATES.length)
        .mapToDouble(i -> total[i] - Math.max(ofStrongestUser[i], ofUser[i]))
        .max()
        .orElseThrow();
  }
}
