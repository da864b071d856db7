package jobstats.insight.compare;

import jobstats.core.fault.Printable;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.insight.table.Cell;

/**
 * One fact of a run, beside the same of the others. Its texts can be the user's own, unescaped.
 *
 * @param others their median, or their commonest value
 * @param meaning a sentence on what the difference can do; empty if there is none to give
 */
public record Contrast(
    String name, String title, Reading own, Reading others, boolean differs, String meaning) {
  /** A value for people, and for programs. */
  public record Reading(String words, Json json) {
    static final Reading UNKNOWN = new Reading("", Json.Word.NULL);

    static Reading of(String text) {
      return text.isEmpty() ? UNKNOWN : new Reading(text, Json.of(text));
    }

    Cell cell() {
      return equals(UNKNOWN) ? Cell.UNKNOWN : Cell.of(words);
    }
  }

  /** Whether both sides have it. */
  public boolean isKnown() {
    return !own.equals(Reading.UNKNOWN) && !others.equals(Reading.UNKNOWN);
  }

  /** Such as {@code GPU load: 41% against 93%.}, and its meaning. */
  public String sentence() {
    return "%s: %s against %s. %s"
        .formatted(
            title, Printable.excerpt(own.words, 200), Printable.excerpt(others.words, 200), meaning)
        .strip();
  }

  Fields json() {
    return Json.object()
        .put("name", name)
        .put("title", title)
        .put("value", own.json)
        .put("others", others.json)
        .put("differs", isKnown() ? Json.of(differs) : Json.Word.NULL);
  }
}
