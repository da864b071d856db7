package jobstats.web.plot;

import jobstats.core.json.Fields;
import jobstats.core.json.Json;

/** A plot that was asked for and has no line, with a sentence on why. */
public record EmptyPlot(String key, String title, String reason) {
  public Fields json() {
    return Json.object().put("key", key).put("title", title).put("reason", reason);
  }
}
