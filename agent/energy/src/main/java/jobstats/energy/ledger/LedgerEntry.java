package jobstats.energy.ledger;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.core.config.Decimal;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;

/** One object of a ledger file. Keys count in any case, and numbers also as text. */
record LedgerEntry(Path file, int line, Json json) {
  Json at(String key) {
    List<Json> values =
        json.members().entrySet().stream()
            .filter(field -> field.getKey().strip().replace(' ', '_').equalsIgnoreCase(key))
            .map(Map.Entry::getValue)
            .toList();
    if (values.size() > 1) {
      throw damage("has " + key + " twice");
    }
    return values.isEmpty() ? Json.Word.NULL : values.getFirst();
  }

  String text(String key) {
    return optionalText(key).orElseThrow(() -> damage("has no " + key));
  }

  Optional<String> optionalText(String key) {
    Json value = at(key);
    return (value instanceof Json.Num(String spelling) ? Optional.of(spelling) : value.text())
        .map(String::strip)
        .filter(text -> !text.isEmpty());
  }

  double number(String key) {
    return number(key, at(key));
  }

  double number(String key, Json value) {
    double number = value.text().map(Decimal::parse).orElseGet(value::number).orElse(-1);
    if (number < 0) {
      throw damage(
          "must have a number such as 1200.5 for "
              + Printable.excerpt(key, 40)
              + ", not "
              + Printable.excerpt(JsonWriter.compact(value), 60));
    }
    return number;
  }

  Failure damage(String problem) {
    return new Failure(file + ":" + line + ": this entry " + problem + LedgerFile.ADVICE);
  }
}
