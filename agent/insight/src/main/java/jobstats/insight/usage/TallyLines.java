package jobstats.insight.usage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.json.JsonWriter;

/**
 * A tally's first table as lines of JSON, in which the server hands it to the command unrounded.
 */
public final class TallyLines {
  private TallyLines() {}

  /** {@code head} is the first line. The last is the count, which shows that none was lost. */
  public static String write(Json head, UsageTally tally) {
    StringBuilder text = new StringBuilder(JsonWriter.compact(head)).append('\n');
    List<UsageTally.Line> lines = tally.lines(0);
    for (UsageTally.Line line : lines) {
      text.append(
              JsonWriter.compact(
                  Json.array(
                      Stream.of(
                          Json.array(line.keys().stream().map(Json::of)), line.sums().json()))))
          .append('\n');
    }
    return text.append(lines.size()).append('\n').toString();
  }

  /** Adds the lines to {@code tally}, and returns the head. */
  public static Json read(InputStream in, UsageTally tally) {
    Iterator<Json> lines =
        new BufferedReader(new InputStreamReader(in, UTF_8))
            .lines()
            .map(line -> JsonReader.read(line, "the server's answer"))
            .iterator();
    Json head = lines.hasNext() ? lines.next() : Json.Word.NULL;
    for (long count = 0; lines.hasNext(); count++) {
      Json line = lines.next();
      if (line.equals(Json.of(count))) {
        return head;
      }
      if (line.elements().size() != 2
          || line.elements().getLast().elements().size() != Summand.ALL.size() + 1) {
        break;
      }
      tally.addPriced(
          0,
          line.elements().getFirst().elements().stream().map(key -> key.text().orElse("")).toList(),
          Totals.of(line.elements().getLast().elements()));
    }
    throw new Failure("the server's answer is cut short, or from another release.");
  }
}
