package jobstats.core.series;

/**
 * One metric of an exporter.
 *
 * @param scale turns its values into our unit
 * @param optional whether a sum stands without it
 */
public record Metric(String name, double scale, boolean optional) {
  static Metric of(String name) {
    return scaled(name, 1);
  }

  static Metric scaled(String name, double scale) {
    return new Metric(name, scale, false);
  }
}
