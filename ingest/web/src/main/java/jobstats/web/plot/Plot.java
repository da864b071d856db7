package jobstats.web.plot;

import java.util.List;
import java.util.OptionalDouble;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;

/**
 * Lines over equal stretches of time.
 *
 * @param start in seconds
 * @param step a stretch's length in seconds
 * @param limit the most that one device could use
 */
public record Plot(
    String key,
    String title,
    String unit,
    double start,
    double step,
    OptionalDouble limit,
    List<Line> lines) {
  /**
   * {@code kind} is mean or peak for a line, envelope for the peak of all lines, and node for a
   * mean that may hold other jobs' use.
   */
  public record Line(String name, String kind, Points points) {
    Fields json() {
      return Json.object().put("name", name).put("kind", kind).put("values", points.json());
    }
  }

  boolean hasValues() {
    return lines.stream().anyMatch(line -> line.points().hasValues());
  }

  public Json json() {
    return Json.object()
        .put("key", key)
        .put("title", title)
        .put("unit", unit)
        .put("start", start, 3)
        .put("step", step, 6)
        .put("limit", limit, 3)
        .put("lines", Json.objects(lines, Line::json))
        .build();
  }
}
