package jobstats.insight.usage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.SerializedString;
import java.io.BufferedReader;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import jobstats.core.fault.Failure;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.json.JsonWriter;
import jobstats.insight.table.Column;
import jobstats.insight.table.JsonFormat;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;

/** A tally's first table as JSON. It can have so many lines that no tree of them is built. */
public final class UsageJson {
  private UsageJson() {}

  /** The API's answer: the fields of {@code head}, then {@code total} and {@code groups}. */
  public static String answer(Json head, UsageTally tally) {
    List<Column<UsageTally.Line>> columns = tally.columns();
    return JsonWriter.text(
        out -> {
          out.writeStartObject();
          for (Map.Entry<String, Json> field : head.members().entrySet()) {
            out.writeFieldName(field.getKey());
            JsonWriter.write(field.getValue(), out);
          }
          out.writeObjectFieldStart("total");
          JsonFormat.writeFields(tally.config().columns(), tally.total(), out);
          out.writeEndObject();
          out.writeArrayFieldStart("groups");
          for (UsageTally.Line line : tally.ranked()) {
            out.writeStartObject();
            JsonFormat.writeFields(columns, line, out);
            out.writeEndObject();
          }
          out.writeEndArray();
          out.writeEndObject();
          out.writeRaw('\n');
        });
  }

  /**
   * What the server hands to the command, unrounded: a line with {@code head}, one of {@code [keys,
   * summands and cost]} for each group, and one with their count, which shows that none was lost.
   */
  public static String sums(Json head, UsageTally tally) {
    List<UsageTally.Line> lines = tally.lines(0);
    return JsonWriter.text(
        out -> {
          out.setRootValueSeparator(new SerializedString("\n"));
          JsonWriter.write(head, out);
          for (UsageTally.Line line : lines) {
            out.writeStartArray();
            out.writeArray(line.keys().toArray(String[]::new), 0, line.keys().size());
            out.writeStartArray();
            for (Summand summand : Summand.OF_PERIODS) {
              out.writeNumber(line.sums().get(summand));
            }
            out.writeNumber(line.sums().cost());
            out.writeEndArray();
            out.writeEndArray();
          }
          out.writeNumber(lines.size());
          out.writeRaw('\n');
        });
  }

  /** Adds the groups that {@link #sums} wrote to {@code tally}, and returns the head. */
  public static Json readSums(InputStream in, UsageTally tally) {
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
      List<Json> numbers =
          line.elements().size() == 2 ? line.elements().getLast().elements() : List.of();
      if (numbers.size() != Summand.OF_PERIODS.size() + 1) {
        break;
      }
      tally.addPriced(
          0,
          line.elements().getFirst().elements().stream().map(key -> key.text().orElse("")).toList(),
          Totals.ofPeriod(summand -> numbers.get(summand.index()).number().orElse(0))
              .costing(numbers.getLast().number().orElse(0)));
    }
    throw new Failure("the server's answer is cut short, or from another release.");
  }
}
