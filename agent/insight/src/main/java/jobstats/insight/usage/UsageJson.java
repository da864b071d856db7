package jobstats.insight.usage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.core.fault.Failure;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.json.JsonWriter;
import jobstats.insight.table.JsonFormat;
import jobstats.insight.totals.Cost;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;
import jobstats.insight.totals.Waits;

/** A tally's first table as JSON. It can have so many lines that no tree of them is built. */
public final class UsageJson {
  private UsageJson() {}

  /** Begins the API's answer with the fields of {@code head}. */
  public static void writeHead(Json head, JsonGenerator out) throws IOException {
    out.writeStartObject();
    writeFields(head, out);
    out.writeArrayFieldStart("groups");
  }

  /** Adds the lines of a table, or of a part of one. */
  public static void writeGroups(UsageTally tally, JsonGenerator out) throws IOException {
    JsonFormat.writeObjects(tally.columns(), tally.ranked(), out);
    out.flush();
  }

  /** Ends the answer with the total, and the fields of {@code tail}. */
  public static void writeTotal(UsageTally tally, Json tail, JsonGenerator out) throws IOException {
    out.writeEndArray();
    out.writeFieldName("total");
    JsonFormat.writeObjects(tally.config().columns(), List.of(tally.total()), out);
    writeFields(tail, out);
    out.writeEndObject();
    out.writeRaw('\n');
  }

  /**
   * What the server hands to the command, unrounded: a line with {@code head}, one of {@code [keys,
   * summands and cost, rates, waits]} for each group, and last the total's waits, which show that
   * no line was lost.
   */
  public static String sums(Json head, UsageTally tally) {
    return JsonWriter.text(
        out -> {
          out.setRootValueSeparator(new SerializedString("\n"));
          JsonWriter.write(head, out);
          for (UsageTally.Line line : tally.lines(0)) {
            out.writeStartArray();
            writeTexts(line.keys(), out);
            out.writeStartArray();
            for (Summand summand : Summand.OF_PERIODS) {
              out.writeNumber(line.sums().get(summand));
            }
            out.writeNumber(line.sums().cost().amount());
            out.writeEndArray();
            writeTexts(line.sums().cost().rates(), out);
            writeWaits(line.sums(), out);
            out.writeEndArray();
          }
          out.writeStartArray();
          writeWaits(tally.total(), out);
          out.writeEndArray();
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
    while (lines.hasNext()) {
      List<Json> line = lines.next().elements();
      if (line.size() == 1) {
        readWaits(line.getFirst()).ifPresent(waits -> tally.setWaits(List.of(), waits));
        return head;
      }
      List<Json> numbers = line.size() == 4 ? line.get(1).elements() : List.of();
      if (numbers.size() != Summand.OF_PERIODS.size() + 1) {
        break;
      }
      List<String> keys = texts(line.get(0));
      tally.addPriced(
          0,
          keys,
          Totals.ofPeriod(summand -> numbers.get(summand.index()).number().orElse(0))
              .costing(new Cost(numbers.getLast().number().orElse(0), texts(line.get(2)))));
      readWaits(line.get(3)).ifPresent(waits -> tally.setWaits(keys, waits));
    }
    throw new Failure("the server's answer is cut short, or from another release.");
  }

  public static List<String> texts(Json array) {
    return array.elements().stream().map(text -> text.text().orElse("")).toList();
  }

  private static void writeFields(Json object, JsonGenerator out) throws IOException {
    for (Map.Entry<String, Json> field : object.members().entrySet()) {
      out.writeFieldName(field.getKey());
      JsonWriter.write(field.getValue(), out);
    }
  }

  private static void writeTexts(List<String> texts, JsonGenerator out) throws IOException {
    out.writeArray(texts.toArray(String[]::new), 0, texts.size());
  }

  private static void writeWaits(Totals sums, JsonGenerator out) throws IOException {
    long[] seconds =
        sums.waits()
            .map(waits -> new long[] {waits.median(), waits.ninetiethPercentile()})
            .orElse(new long[0]);
    out.writeArray(seconds, 0, seconds.length);
  }

  private static Optional<Waits> readWaits(Json array) {
    long[] seconds =
        array.elements().stream().mapToLong(one -> (long) one.number().orElse(0)).toArray();
    return seconds.length == 2 ? Optional.of(new Waits(seconds[0], seconds[1])) : Optional.empty();
  }
}
