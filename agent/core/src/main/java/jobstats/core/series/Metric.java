package jobstats.core.series;

/**
 * One metric of an exporter.
 *
 * @param scale turns its values into our unit
 */
public record Metric(String name, double scale, Role role) {
  /** What it does for its quantity. */
  public enum Role {
    PLAIN,
    /** A sum stands without it. */
    OPTIONAL,
    /** It is read from the whole card, and can be stuck at 0 on a part of one. */
    OF_CARD,
    /** Each of its series counts as 1, whatever its value. */
    COUNTED,
    /** It is taken off the sum where the cgroup is of version 2. */
    DEDUCTED_ON_V2
  }

  static Metric of(String name) {
    return scaled(name, 1);
  }

  static Metric scaled(String name, double scale) {
    return new Metric(name, scale, Role.PLAIN);
  }

  public boolean optional() {
    return role == Role.OPTIONAL || role == Role.DEDUCTED_ON_V2;
  }
}
