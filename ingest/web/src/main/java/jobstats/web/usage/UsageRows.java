package jobstats.web.usage;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;
import jobstats.insight.usage.Totals;
import jobstats.insight.usage.UsageColumn;
import jobstats.insight.usage.UsageKey;
import jobstats.insight.usage.UsageTally;

/** A table of usage as the API gives it. It can have so many rows that no tree of them is built. */
public final class UsageRows {
  private UsageRows() {}

  /** {@code head}, with {@code total} and {@code groups}. */
  public static String json(Fields head, UsageTally tally) {
    List<UsageColumn> columns = UsageColumn.all(tally.config());
    List<String> keys =
        tally.question().groupings().getFirst().stream().map(UsageKey::key).toList();
    Map<String, String> quoted = new HashMap<>();
    String start = JsonWriter.compact(head.build());
    StringBuilder text =
        new StringBuilder().append(start, 0, start.length() - 1).append(",\"total\":{");
    figures(text, columns, tally.total());
    String before = "";
    text.append(",\"groups\":[");
    for (UsageTally.Line line : tally.ranked()) {
      text.append(before).append('{');
      for (int i = 0; i < keys.size(); i++) {
        text.append('"')
            .append(keys.get(i))
            .append("\":")
            .append(
                quoted.computeIfAbsent(
                    line.keys().get(i), name -> JsonWriter.compact(Json.of(name))))
            .append(',');
      }
      figures(text, columns, line.sums());
      before = ",";
    }
    return text.append("]}\n").toString();
  }

  private static void figures(StringBuilder text, List<UsageColumn> columns, Totals sums) {
    for (UsageColumn column : columns) {
      OptionalDouble value = column.value().apply(sums);
      text.append('"')
          .append(column.name())
          .append("\":")
          .append(value.isPresent() ? column.unit().forPrograms(value.getAsDouble()) : "null")
          .append(',');
    }
    text.setCharAt(text.length() - 1, '}');
  }
}
