package jobstats.insight.live;

import java.time.Duration;

/**
 * What counts as idle.
 *
 * @param load the most, in percent
 * @param least a shorter pause between two pieces of work need not be remembered
 */
public record IdleRule(double load, Duration least) {
  public static final IdleRule USUAL = new IdleRule(0, Duration.ofHours(1));
}
