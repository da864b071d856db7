package jobstats.web.bundle;

import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.text.Figures;

/**
 * A run's share of its devices' TDP, with its letter. A stated letter stands, as the ratio beside
 * it is rounded and its maker's bounds may be others.
 */
public record Rating(double ratio, EfficiencyLabel label) {
  /** Empty if the ratio is unknown or implausible. */
  public static Optional<Rating> of(double ratio, Optional<String> letter) {
    Optional<EfficiencyLabel> stated =
        Stream.of(EfficiencyLabel.values())
            .filter(label -> label.name().equals(letter.orElse("")))
            .findAny();
    // Far over the TDP, the power is not that of the devices that it is held against.
    if (!(ratio >= 0 && ratio <= 1.5)) {
      return Optional.empty();
    }
    // Rounded down, 79.96% does not read as the 80% from which the label is A.
    double shown = Math.floor(ratio * 1000 + 1e-6) / 1000;
    return Optional.of(new Rating(shown, stated.orElse(EfficiencyLabel.of(shown))));
  }

  /** Such as {@code 79.9%}. */
  public String percent() {
    return Figures.brief(100 * ratio) + "%";
  }
}
