package jobstats.core.series;

import java.util.Map;

/** A series as the server has it; {@code labels} are all but its name. */
public record Series(String name, Map<String, String> labels, Samples samples) {
  /** The label's value; empty if there is none, as in PromQL. */
  public String label(String label) {
    return labels.getOrDefault(label, "");
  }
}
