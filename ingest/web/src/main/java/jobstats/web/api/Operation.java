package jobstats.web.api;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import jobstats.core.json.Json;

/**
 * What a route of the API takes and answers.
 *
 * @param id names it in generated clients, so it never changes
 * @param arguments those of the path and of the query
 * @param answers by media type
 * @param refusals what a status means here, beyond what it means for any route
 * @param takesKeys whether an API key is proof enough
 */
public record Operation(
    String id,
    String summary,
    List<Property> arguments,
    Map<String, Schema> answers,
    Map<Integer, String> refusals,
    boolean takesKeys) {
  public static final String JSON = "application/json";

  /** One that takes nothing, and answers in JSON. */
  static Operation of(String id, String summary, Schema answer) {
    return of(id, summary, JSON, answer);
  }

  static Operation of(String id, String summary, String type, Schema answer) {
    return new Operation(id, summary, List.of(), Map.of(type, answer), Map.of(), true);
  }

  /** One that answers with a file which is no text. */
  static Operation ofFile(String id, String summary, String type) {
    return of(id, summary, type, Schema.TEXT.with("contentMediaType", Json.of(type)));
  }

  Operation needing(Property... more) {
    return new Operation(
        id,
        summary,
        Stream.concat(arguments.stream(), Stream.of(more)).toList(),
        answers,
        refusals,
        takesKeys);
  }

  /** With arguments that can be left out. */
  Operation taking(Property... more) {
    return needing(Stream.of(more).map(Property::optional).toArray(Property[]::new));
  }

  Operation orAnswering(String type, Schema answer) {
    Map<String, Schema> all = new TreeMap<>(answers);
    all.put(type, answer);
    return new Operation(id, summary, arguments, all, refusals, takesKeys);
  }

  Operation refusing(int status, String meaning) {
    Map<Integer, String> all = new TreeMap<>(refusals);
    all.put(status, meaning);
    return new Operation(id, summary, arguments, answers, all, takesKeys);
  }

  Operation refusingKeys(String meaning) {
    return new Operation(id, summary, arguments, answers, refusals, false).refusing(403, meaning);
  }
}
