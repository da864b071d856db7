package jobstats.insight.nodes;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the visits to one node or GPU add up to, in the whole period and in each quarter of it. */
final class PartEvidence {
  static final int QUARTERS = 4;

  /** The index of the whole period, after those of its quarters. */
  static final int WHOLE = QUARTERS;

  /** The quarters together get so much of the allowed chance of a false alarm. */
  private static final double QUARTERS_SHARE = 0.1;

  /** The runs of all users but any one must still have a chance of under 1 in 100. */
  private static final double WITHOUT_ONE_USER = Math.log(100);

  private final List<ChanceBound> bounds =
      Stream.generate(ChanceBound::new).limit(WHOLE + 1).toList();
  private final double[] excess = new double[WHOLE + 1];
  private final double[] scores = new double[WHOLE + 1];
  private final double[] weights = new double[WHOLE + 1];

  void add(int quarter, int user, double score, double[] means, double itsExcess, double weight) {
    for (int window : new int[] {quarter, WHOLE}) {
      bounds.get(window).add(user, score, means);
      excess[window] += itsExcess * weight;
      weights[window] += weight;
      scores[window] += score;
    }
  }

  /**
   * The windows in which chance and one user are both ruled out.
   *
   * @param chance that a healthy part may have of any such window
   * @param leastExcess saves a closer look at a part that is only a little worse
   */
  Set<Integer> windows(double chance, double leastExcess) {
    return IntStream.rangeClosed(0, WHOLE)
        .filter(
            window -> {
              double share = window == WHOLE ? 1 - QUARTERS_SHARE : QUARTERS_SHARE / QUARTERS;
              return bounds.get(window).strength() >= -Math.log(chance * share)
                  && bounds.get(window).strengthOfOthers() >= WITHOUT_ONE_USER
                  && excess[window] >= leastExcess * weights[window];
            })
        .boxed()
        .collect(Collectors.toSet());
  }

  /** Of parts that shared their jobs, this is highest for the one that explains them best. */
  double score() {
    return Arrays.stream(scores).max().orElseThrow();
  }
}
