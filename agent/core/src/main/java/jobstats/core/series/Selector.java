package jobstats.core.series;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** A PromQL series selector, in which every value stays a value. */
public record Selector(List<String> matchers) {
  /** VictoriaMetrics refuses a query of more than 16 KiB. */
  public static final int MAX_LENGTH = 15_000;

  public static Selector named(Collection<String> names) {
    return new Selector(List.of()).oneOf("__name__", names);
  }

  public Selector is(String label, String value) {
    return with(label, "=", value);
  }

  public Selector oneOf(String label, Collection<String> values) {
    return values.size() == 1 ? is(label, values.iterator().next()) : matches(label, anyOf(values));
  }

  public Selector matches(String label, String regex) {
    return with(label, "=~", regex);
  }

  /** This, or {@code wider} if this is too long to ask. */
  public Selector orIfTooLong(Selector wider) {
    return toString().length() > MAX_LENGTH ? wider : this;
  }

  static String anyOf(Collection<String> values) {
    StringBuilder regex = new StringBuilder();
    for (String value : values) {
      regex.append(regex.isEmpty() ? "" : "|");
      for (int i = 0; i < value.length(); i++) {
        regex
            .append("\\.+*?()|[]{}^$".indexOf(value.charAt(i)) < 0 ? "" : "\\")
            .append(value.charAt(i));
      }
    }
    return regex.toString();
  }

  private Selector with(String label, String operator, String value) {
    String text = value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
    List<String> more = new ArrayList<>(matchers);
    more.add(label + operator + '"' + text + '"');
    return new Selector(more);
  }

  @Override
  public String toString() {
    return "{" + String.join(",", matchers) + "}";
  }
}
