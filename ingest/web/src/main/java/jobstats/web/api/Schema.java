package jobstats.web.api;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import jobstats.core.json.Json;

/**
 * A JSON Schema. Objects stay open, as a later release may add keys.
 *
 * @param components the named schemas that it refers to
 */
public record Schema(Json.Obj json, Map<String, Json> components) {
  public static final Schema TEXT = of("string");
  static final Schema INTEGER = of("integer");
  static final Schema NUMBER = of("number");
  static final Schema ANY = new Schema(Json.object().build(), Map.of());

  /** Of any of these JSON types. */
  static Schema of(String... types) {
    return new Schema(
        Json.object()
            .put("type", types.length == 1 ? Json.of(types[0]) : texts(Stream.of(types)))
            .build(),
        Map.of());
  }

  static Schema words(Stream<String> words) {
    return TEXT.with("enum", texts(words));
  }

  static Schema range(long least, long most) {
    return INTEGER.with("minimum", Json.of(least)).with("maximum", Json.of(most));
  }

  static Schema object(Property... keys) {
    return of("object").and(keys);
  }

  static Schema object(Stream<Property> keys) {
    return of("object").and(keys);
  }

  static Schema either(Schema one, Schema other) {
    return ANY.with("oneOf", Json.array(Stream.of(one.json, other.json))).using(one).using(other);
  }

  /** An array of these. */
  Schema list() {
    return of("array").with("items", json).using(this);
  }

  /** An object of these, under any names. */
  Schema map() {
    return of("object").withOtherKeys(this);
  }

  Schema withOtherKeys(Schema values) {
    return with("additionalProperties", values.json).using(values);
  }

  Schema and(Property... keys) {
    return and(Stream.of(keys));
  }

  /** This object with more keys. One that it has already is replaced. */
  Schema and(Stream<Property> keys) {
    Map<String, Json> properties = new LinkedHashMap<>(json.at("properties").members());
    Set<Json> required = new LinkedHashSet<>(json.at("required").elements());
    Schema whole = this;
    for (Property key : keys.toList()) {
      properties.put(key.name(), key.schema().described(key.meaning()).json);
      if (key.required()) {
        required.add(Json.of(key.name()));
      } else {
        required.remove(Json.of(key.name()));
      }
      whole = whole.using(key.schema());
    }
    return whole
        .with("properties", new Json.Obj(properties))
        .with("required", Json.array(required.stream()));
  }

  /** A reference to this schema, which the document then has once. */
  Schema named(String name) {
    Map<String, Json> all = new TreeMap<>(components);
    all.put(name, json);
    return new Schema(Json.object().put("$ref", "#/components/schemas/" + name).build(), all);
  }

  Schema described(String meaning) {
    return with("description", Json.of(meaning));
  }

  Schema orNull() {
    return json.at("type")
        .text()
        .map(type -> with("type", texts(Stream.of(type, "null"))))
        .orElse(this);
  }

  Schema with(String keyword, Json value) {
    return new Schema(json.with(keyword, value), components);
  }

  private Schema using(Schema part) {
    Map<String, Json> all = new TreeMap<>(components);
    all.putAll(part.components);
    return new Schema(json, all);
  }

  private static Json texts(Stream<String> texts) {
    return Json.array(texts.map(Json::of));
  }
}
