package jobstats.insight.guard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

/** No comment gives time without a reason, or a reason that is not one safe line. */
public final class ExemptionFuzz {
  private ExemptionFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) {
    Exemption.in(new String(input, UTF_8))
        .ifPresent(
            claim -> {
              assertThat(claim.seconds()).isNotNegative();
              assertThat(claim.seconds() > 0 && claim.reason().isBlank()).isFalse();
              assertThat(claim.reason().chars()).noneMatch(Character::isISOControl);
            });
  }
}
