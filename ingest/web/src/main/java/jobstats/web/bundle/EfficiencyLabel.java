package jobstats.web.bundle;

import java.util.Arrays;
import java.util.OptionalDouble;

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

  /** Far over the TDP, the power is not that of the devices that it is held against. */
  public static OptionalDouble plausible(double ratio) {
    return ratio >= 0 && ratio <= 1.5 ? OptionalDouble.of(ratio) : OptionalDouble.empty();
  }

  public int fromPercent() {
    return fromPercent;
  }
}
