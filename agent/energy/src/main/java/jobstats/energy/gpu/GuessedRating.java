package jobstats.energy.gpu;

import jobstats.core.fault.Printable;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.core.text.Figures;

/** The watts that a Gres type can stand for, where it does not tell PCIe from SXM. */
public record GuessedRating(String type, double leastWatts, double mostWatts) {
  public Fields json() {
    return Json.object()
        .put("type", type)
        .put("least_w", leastWatts, 0)
        .put("most_w", mostWatts, 0);
  }

  /** Such as {@code h100 is a guess between 350 and 700 W}. */
  public String words() {
    return "%s is a guess between %s and %s W"
        .formatted(
            Printable.excerpt(type, 60), Figures.brief(leastWatts), Figures.brief(mostWatts));
  }
}
