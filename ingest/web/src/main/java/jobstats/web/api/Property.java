package jobstats.web.api;

import java.util.Locale;
import java.util.stream.Stream;
import jobstats.core.json.Json;

/** A key of an answer, or an argument of a request. */
public record Property(String name, Schema schema, String meaning, boolean required) {
  static Property key(String name, Schema schema, String meaning) {
    return new Property(name, schema, meaning, true);
  }

  static Property text(String name, String meaning) {
    return key(name, Schema.TEXT, meaning);
  }

  static Property integer(String name, String meaning) {
    return key(name, Schema.INTEGER.with("format", Json.of("int64")), meaning);
  }

  static Property number(String name, String meaning) {
    return key(name, Schema.NUMBER, meaning);
  }

  static Property truth(String name, String meaning) {
    return key(name, Schema.of("boolean"), meaning);
  }

  static Property time(String name, String when) {
    return integer(name, when + ", in seconds since 1970.");
  }

  /** One of the constants' names, in lower case. */
  static Property word(String name, Enum<?>[] constants, String meaning) {
    return key(
        name,
        Schema.words(Stream.of(constants).map(one -> one.name().toLowerCase(Locale.ROOT))),
        meaning);
  }

  static Property sentences(String name, String meaning) {
    return list(name, Schema.TEXT, meaning);
  }

  static Property list(String name, Schema items, String meaning) {
    return key(name, items.list(), meaning);
  }

  static Property map(String name, Schema values, String meaning) {
    return key(name, values.map(), meaning);
  }

  /** It can be left out. */
  Property optional() {
    return new Property(name, schema, meaning, false);
  }

  Property orNull() {
    return new Property(name, schema.orNull(), meaning, required);
  }
}
