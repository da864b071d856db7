package jobstats.core.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Writes JSON in ASCII, laid out as Python does. */
public final class JsonWriter {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
          .disable(JsonWriteFeature.WRITE_HEX_UPPER_CASE)
          .build();

  private JsonWriter() {}

  public static String compact(Json json) {
    return write(json, false, false);
  }

  /** Indented by four spaces. */
  public static String indented(Json json) {
    return write(json, true, false);
  }

  /** Indented by four spaces, with the keys sorted at every level. */
  public static String sorted(Json json) {
    return write(json, true, true);
  }

  private static String write(Json json, boolean indent, boolean sort) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = FACTORY.createGenerator(text)) {
      if (indent) {
        DefaultIndenter indenter = new DefaultIndenter("    ", "\n");
        Separators separators =
            Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withObjectEmptySeparator("")
                .withArrayEmptySeparator("");
        out.setPrettyPrinter(
            new DefaultPrettyPrinter(separators)
                .withObjectIndenter(indenter)
                .withArrayIndenter(indenter));
      }
      write(json, out, sort);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // Jackson takes DEL for printable.
    return text.toString().replace("\177", "\\u007f");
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
      case Json.Word word -> out.writeRawValue(word.name().toLowerCase(Locale.ROOT));
    }
  }
}
