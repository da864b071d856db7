package jobstats.insight.usage;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;

/**
 * A {@link Capacity} in words, as the server hands it to the command.
 *
 * @param lines a title and a sentence for each figure, in order
 */
public record CapacityText(Map<String, String> lines, List<String> notes) {
  public static final CapacityText NONE = new CapacityText(Map.of(), List.of());

  /** Reads what {@link #json} wrote. Anything else has no words. */
  public static CapacityText read(Json json) {
    Map<String, String> lines = new LinkedHashMap<>();
    json.at("lines").members().forEach((title, words) -> lines.put(title, words.text().orElse("")));
    return new CapacityText(lines, UsageJson.texts(json.at("notes")));
  }

  public Fields json() {
    Fields titled = Json.object();
    lines.forEach(titled::put);
    return Json.object()
        .put("lines", titled)
        .put("notes", Json.array(notes.stream().map(Json::of)));
  }
}
