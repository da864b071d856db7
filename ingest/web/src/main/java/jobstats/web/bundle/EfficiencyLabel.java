package jobstats.web.bundle;

import java.util.Arrays;

/**
 * A letter for the energy of packages and GPUs over what they would draw at their TDP. The ratio is
 * EnergyScopium's; the letters' bounds are this project's.
 */
public enum EfficiencyLabel {
  A(80),
  B(65),
  C(50),
  D(40),
  E(30),
  F(20),
  G(0);

  private final int fromPercent;

  EfficiencyLabel(int fromPercent) {
    this.fromPercent = fromPercent;
  }

  public static EfficiencyLabel of(double ratio) {
    return Arrays.stream(values())
        .filter(label -> ratio * 100 >= label.fromPercent)
        .findFirst()
        .orElse(G);
  }

  public int fromPercent() {
    return fromPercent;
  }
}
