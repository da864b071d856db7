package jobstats.insight.table;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;
import jobstats.core.json.JsonWriter;

/** An array with one object per line. Texts are exact, and what is unknown is null. */
public final class JsonFormat implements Format {
  private static final SerializedString TAB = new SerializedString("\t");

  /** Writes each row as an object. */
  public static <T> void writeObjects(List<Column<T>> columns, List<T> rows, JsonGenerator out)
      throws IOException {
    List<SerializedString> keys = keys(columns);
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
    return JsonWriter.text(
        out -> {
          out.setRootValueSeparator(TAB);
          for (Cell cell : cells) {
            JsonWriter.write(cell.json(), out);
          }
        });
  }

  @Override
  public void print(
      List<? extends Column<?>> columns, Iterator<String> lines, Footer footer, Writer writer)
      throws IOException {
    List<SerializedString> keys = keys(columns);
    boolean empty = !lines.hasNext();
    writer.write(empty ? "[" : "[\n");
    JsonWriter.stream(
        writer,
        out -> {
          out.setRootValueSeparator(new SerializedString(",\n"));
          while (lines.hasNext()) {
            writeObject(keys, lines.next(), out);
          }
        });
    writer.write(empty ? "]\n" : "\n]\n");
  }

  private static List<SerializedString> keys(List<? extends Column<?>> columns) {
    return columns.stream().map(column -> new SerializedString(column.name())).toList();
  }

  private static void writeObject(List<SerializedString> keys, String line, JsonGenerator out)
      throws IOException {
    out.writeStartObject();
    int start = 0;
    for (SerializedString key : keys) {
      int tab = line.indexOf('\t', start);
      out.writeFieldName(key);
      out.writeRawValue(line, start, (tab < 0 ? line.length() : tab) - start);
      start = tab + 1;
    }
    out.writeEndObject();
  }
}
