package jobstats.core.series;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.job.HostList;

/** Turns a label into a node's name: by the table, the pattern, or dropping the port. */
public record NodeNames(String label, Map<String, String> table, Optional<Pattern> pattern) {
  public String of(Series series, String nodeLabel) {
    String value = series.label(nodeLabel);
    // DCGM and AMD name the host themselves, which serves where a push leaves no instance.
    value =
        value.isEmpty()
            ? series.labels().getOrDefault("Hostname", series.label("hostname"))
            : value;
    int colon = value.lastIndexOf(':');
    String host = colon > value.lastIndexOf(']') ? value.substring(0, colon) : value;
    String listed = table.getOrDefault(value, table.getOrDefault(host, ""));
    if (!listed.isEmpty()) {
      return listed;
    }
    if (pattern.isPresent()) {
      Matcher matcher = pattern.get().matcher(value);
      if (matcher.matches() && matcher.group(1) != null) {
        return matcher.group(1);
      }
    }
    return host;
  }

  /** A regular expression for the label values of {@code nodes}, and perhaps of a few more. */
  public String regex(Set<String> nodes) {
    SortedSet<String> hosts = new TreeSet<>();
    nodes.forEach(node -> hosts.add(HostList.shortName(node)));
    table.forEach(
        (value, node) -> {
          if (nodes.contains(node)) {
            hosts.add(value);
          }
        });
    String any = "(" + Selector.anyOf(hosts) + ")";
    return pattern.isPresent() ? ".*" + any + ".*" : any + "([.:].*)?";
  }
}
