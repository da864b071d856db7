package jobstats.insight.compare;

import java.util.List;
import jobstats.core.fault.Printable;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.insight.table.Cell;

/**
 * One fact of a run, beside the same of the others. Its texts can be the user's own, unescaped.
 *
 * @param others their median, or their commonest value
 * @param whose the others in a sentence, such as {@code job 4302}
 * @param meaning a sentence on what the difference can do; empty if there is none to give
 */
public record Contrast(
    String name,
    String title,
    Reading own,
    Reading others,
    String whose,
    boolean differs,
    String meaning) {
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

  /** Such as {@code GPU load: 41% in this job, 93% in the other runs.}, and its meaning. */
  public String sentence() {
    return "%s: %s in this job, %s in %s. %s"
        .formatted(
            title,
            Printable.excerpt(own.words, 200),
            others.equals(Reading.UNKNOWN) ? "not known" : Printable.excerpt(others.words, 200),
            whose,
            meaning)
        .strip();
  }

  /** Whether the run was hindered by something of which the others' summaries say nothing. */
  boolean isLoneHindrance() {
    return !isKnown() && !meaning.isEmpty();
  }

  static String whose(List<ComparedRun> others) {
    return others.size() == 1 ? "job " + others.getFirst().job().label() : "the other runs";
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
