package jobstats.insight.table;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;

/** An array with one object per line. Texts are exact, and what is unknown is null. */
public final class JsonFormat implements Format {

  /** Writes each row as an object. */
  public static <T> void writeObjects(List<Column<T>> columns, List<T> rows, JsonGenerator out)
      throws IOException {
    List<SerializedString> keys =
        columns.stream().map(column -> new SerializedString(column.name())).toList();
    for (T row : rows) {
      out.writeStartObject();
      for (int i = 0; i < keys.size(); i++) {
        out.writeFieldName(keys.get(i));
        JsonWriter.write(columns.get(i).cell().apply(row).json(), out);
      }
      out.writeEndObject();
    }
  }

  @Override
  public boolean shows(Column<?> column) {
    return true;
  }

  /**
   * The values, with tabs between them. With its keys, a line would take three times the memory.
   */
  @Override
  public String line(List<Cell> cells) {
    String[] values = new String[cells.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = spelt(cells.get(i).json());
    }
    return String.join("\t", values);
  }

  /** Nearly all values need no escapes, and a generator costs more than they do. */
  private static String spelt(Json value) {
    if (value instanceof Json.Num(String spelling)) {
      return spelling;
    }
    if (value instanceof Json.Str(String text) && isPlain(text)) {
      return '"' + text + '"';
    }
    return value == Json.Word.NULL ? "null" : JsonWriter.compact(value);
  }

  private static boolean isPlain(String text) {
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next < ' ' || next > '~' || next == '"' || next == '\\') {
        return false;
      }
    }
    return true;
  }

  @Override
  public void print(
      List<? extends Column<?>> columns, Iterator<String> lines, Footer footer, Writer writer)
      throws IOException {
    // What stands before each value. All lines pass through here on one thread.
    String[] leads = new String[columns.size()];
    Arrays.setAll(
        leads,
        i -> (i == 0 ? "{" : ",") + JsonWriter.compact(Json.of(columns.get(i).name())) + ":");
    int room = String.join("", leads).length();
    boolean empty = !lines.hasNext();
    writer.write(empty ? "[" : "[\n");
    char[] object = new char[0];
    while (lines.hasNext()) {
      String line = lines.next();
      object = object.length < room + line.length() ? new char[room + line.length()] : object;
      writer.write(object, 0, fill(object, leads, line));
      writer.write(lines.hasNext() ? "},\n" : "}");
    }
    writer.write(empty ? "]\n" : "\n]\n");
  }

  /** Puts each of the line's values after its lead, and returns the length. */
  private static int fill(char[] object, String[] leads, String line) {
    int size = 0;
    int start = 0;
    for (String lead : leads) {
      int tab = line.indexOf('\t', start);
      int end = tab < 0 ? line.length() : tab;
      lead.getChars(0, lead.length(), object, size);
      line.getChars(start, end, object, size + lead.length());
      size += lead.length() + end - start;
      start = end + 1;
    }
    return size;
  }
}
