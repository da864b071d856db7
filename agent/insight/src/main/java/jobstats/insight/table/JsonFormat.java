package jobstats.insight.table;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;
import jobstats.core.text.FigureUnit;

/** An array with one object per line. Texts are exact, and what is unknown is null. */
public final class JsonFormat implements Format {
  @Override
  public String spell(Cell cell) {
    return switch (cell) {
      case Cell.Unknown _ -> "null";
      case Cell.Truth(boolean value) -> Boolean.toString(value);
      case Cell.Amount(double value, FigureUnit unit, String _) -> unit.forPrograms(value);
      case Cell.Text(String text) ->
          needsEscapes(text) ? JsonWriter.compact(Json.of(text)) : '"' + text + '"';
    };
  }

  @Override
  public void print(
      List<? extends Column<?>> columns, List<String> lines, Map<String, Cell> sums, Writer out)
      throws IOException {
    List<String> keys = columns.stream().map(column -> '"' + column.name() + "\":").toList();
    String before = "\n{";
    out.write('[');
    for (String line : lines) {
      StringBuilder object = new StringBuilder(1024).append(before);
      int start = 0;
      for (String key : keys) {
        int end = line.indexOf(separator(), start);
        object
            .append(key)
            .append(line, start, end < 0 ? line.length() : end)
            .append(end < 0 ? '}' : ',');
        start = end + 1;
      }
      out.append(object);
      before = ",\n{";
    }
    out.write(lines.isEmpty() ? "]\n" : "\n]\n");
  }

  private static boolean needsEscapes(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c > '~' || c == '"' || c == '\\') {
        return true;
      }
    }
    return false;
  }
}
