package jobstats.core.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;

/** Reads one JSON value of at most 64 levels and 2 million tokens. */
public final class JsonReader {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(64)
                  .maxTokenCount(2_000_000)
                  .maxNumberLength(100)
                  .build())
          // Python writes NaN, and Princeton's tool has stored it.
          .enable(com.fasterxml.jackson.core.json.JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .build();

  private JsonReader() {}

  /** Parses {@code text}; an error calls it {@code what}. */
  public static Json read(String text, String what) {
    return read(text.getBytes(UTF_8), what);
  }

  /** Parses {@code bytes}; an error calls them {@code what}. */
  public static Json read(byte[] bytes, String what) {
    try (JsonParser parser = FACTORY.createParser(bytes)) {
      if (parser.nextToken() == null) {
        throw new Failure(what + " is empty");
      }
      Json value = value(parser);
      if (parser.nextToken() != null) {
        throw new Failure(what + " has text after its JSON");
      }
      return value;
    } catch (JsonProcessingException e) {
      JsonLocation place = e.getLocation();
      String where = place == null ? "" : " (line " + place.getLineNr() + ")";
      String reason =
          String.valueOf(e.getOriginalMessage())
              .replaceAll("(?s)(, from `|: was expecting| \\(start marker).*", "");
      throw new Failure(
          what + " is not valid JSON" + where + ": " + Printable.excerpt(reason, 120), e);
    } catch (IOException e) {
      throw Failure.of(what + " is not valid JSON", e);
    }
  }

  /** The value at which {@code parser} stands. */
  public static Json value(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        Map<String, Json> fields = new LinkedHashMap<>();
        for (String key; (key = parser.nextFieldName()) != null; ) {
          parser.nextToken();
          fields.put(key, value(parser));
        }
        yield new Json.Obj(fields);
      }
      case START_ARRAY -> {
        List<Json> values = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          values.add(value(parser));
        }
        yield new Json.Arr(values);
      }
      case VALUE_STRING -> new Json.Str(parser.getText());
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(parser.getText());
      case VALUE_TRUE -> Json.Word.TRUE;
      case VALUE_FALSE -> Json.Word.FALSE;
      default -> Json.Word.NULL;
    };
  }

  /** NaN and the infinities become null, so that all that is printed is JSON. */
  private static Json number(String spelling) {
    char last = spelling.charAt(spelling.length() - 1);
    return last >= '0' && last <= '9' ? new Json.Num(spelling) : Json.Word.NULL;
  }
}
