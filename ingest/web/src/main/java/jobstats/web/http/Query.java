package jobstats.web.http;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** The query of a link. Empty values are left out. */
public record Query(Map<String, String> values) {
  public static final Query NONE = new Query(Map.of());

  public Query with(String key, String value) {
    Map<String, String> copy = new LinkedHashMap<>(values);
    copy.put(key, value);
    copy.values().removeIf(String::isEmpty);
    return new Query(copy);
  }

  public String get(String key) {
    return values.getOrDefault(key, "");
  }

  /** With its question mark, if it has any value. */
  public String text() {
    return values.isEmpty()
        ? ""
        : values.entrySet().stream()
            .map(
                entry ->
                    entry.getKey()
                        + "="
                        + URLEncoder.encode(entry.getValue(), StandardCharsets.UTF_8))
            .collect(Collectors.joining("&", "?", ""));
  }
}
