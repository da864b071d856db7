package jobstats.core.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes JSON in ASCII, laid out as Python does. */
public final class JsonWriter {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
          .disable(JsonWriteFeature.WRITE_HEX_UPPER_CASE)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .build();

  /** Writes JSON that is too long to be built as a tree. */
  public interface Writing {
    void to(JsonGenerator out) throws IOException;
  }

  private JsonWriter() {}

  public static String compact(Json json) {
    return text(out -> write(json, out));
  }

  /** Indented by four spaces. */
  public static String indented(Json json) {
    return indented(json, false);
  }

  /** Indented by four spaces, with the keys sorted at every level. */
  public static String sorted(Json json) {
    return indented(json, true);
  }

  public static String text(Writing writing) {
    StringWriter text = new StringWriter(256);
    stream(text, writing);
    // Jackson takes DEL for printable.
    return text.toString().replace("\177", "\\u007f");
  }

  public static void stream(Writer target, Writing writing) {
    try (JsonGenerator out = FACTORY.createGenerator(target)) {
      writing.to(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void write(Json json, JsonGenerator out) throws IOException {
    write(json, out, false);
  }

  private static String indented(Json json, boolean sort) {
    DefaultIndenter indenter = new DefaultIndenter("    ", "\n");
    DefaultPrettyPrinter layout =
        new DefaultPrettyPrinter(
                Separators.createDefaultInstance()
                    .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                    .withObjectEmptySeparator("")
                    .withArrayEmptySeparator(""))
            .withObjectIndenter(indenter)
            .withArrayIndenter(indenter);
    return text(out -> write(json, out.setPrettyPrinter(layout), sort));
  }

  private static void write(Json json, JsonGenerator out, boolean sort) throws IOException {
    switch (json) {
      case Json.Obj(Map<String, Json> fields) -> {
        out.writeStartObject();
        for (Map.Entry<String, Json> field : (sort ? new TreeMap<>(fields) : fields).entrySet()) {
          out.writeFieldName(field.getKey());
          write(field.getValue(), out, sort);
        }
        out.writeEndObject();
      }
      case Json.Arr(List<Json> values) -> {
        out.writeStartArray();
        for (Json value : values) {
          write(value, out, sort);
        }
        out.writeEndArray();
      }
      case Json.Str(String value) -> out.writeString(value);
      case Json.Num(String spelling) -> out.writeNumber(spelling);
      case Json.Word.NULL -> out.writeNull();
      case Json.Word word -> out.writeBoolean(word == Json.Word.TRUE);
    }
  }
}
