package jobstats.core.json;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalDouble;

/** Builds a JSON object. An empty optional leaves its key out. */
public final class Fields {
  private final Map<String, Json> fields = new LinkedHashMap<>();

  Fields() {}

  public Fields put(String key, Json value) {
    fields.put(key, value);
    return this;
  }

  public Fields put(String key, Fields value) {
    return put(key, value.build());
  }

  public Fields put(String key, String value) {
    return put(key, Json.of(value));
  }

  public Fields put(String key, long value) {
    return put(key, Json.of(value));
  }

  public Fields put(String key, double value, int decimals) {
    return put(key, Json.of(value, decimals));
  }

  public Fields put(String key, OptionalDouble value, int decimals) {
    return value.isPresent() ? put(key, value.getAsDouble(), decimals) : this;
  }

  /** Adds a number, or null if it is unknown. */
  public Fields putOrNull(String key, OptionalDouble value, int decimals) {
    return value.isPresent() ? put(key, value, decimals) : put(key, Json.Word.NULL);
  }

  /** Adds an object only if it has fields. */
  public Fields putIfAny(String key, Fields value) {
    return value.fields.isEmpty() ? this : put(key, value);
  }

  public Json.Obj build() {
    return new Json.Obj(Collections.unmodifiableMap(fields));
  }
}
