package jobstats.energy.gpu;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.config.Decimal;

/**
 * A cluster's GPUs of one Gres type.
 *
 * @param model none for a MIG slice that the site does not describe, as the card's figures are not
 *     its own
 */
public record GpuKind(String type, Optional<GpuModel> model, int count, List<String> nodes) {
  private static final Pattern SLICE_MEMORY = Pattern.compile("\\dg\\.(\\d+)gb");

  /** In the order of their types. */
  public static List<GpuKind> of(List<Node> nodes, GpuCatalogue catalogue) {
    Map<String, Integer> counts = new TreeMap<>();
    Map<String, Set<String>> hosts = new HashMap<>();
    for (Node node : nodes) {
      for (Gres gres : node.gpus()) {
        counts.merge(gres.cwName(), gres.number(), Integer::sum);
        hosts.computeIfAbsent(gres.cwName(), _ -> new LinkedHashSet<>()).add(node.name());
      }
    }
    List<GpuKind> kinds = new ArrayList<>();
    counts.forEach(
        (type, count) -> {
          Optional<GpuModel> model =
              Gres.share(type) < 1 ? catalogue.byCwName(type) : catalogue.byGresType(type);
          kinds.add(
              new GpuKind(type, model, count, List.copyOf(hosts.getOrDefault(type, Set.of()))));
        });
    return kinds;
  }

  /** One of its model's figures, or a dash. A slice's name gives its memory. */
  public String figure(String key) {
    Matcher slice = SLICE_MEMORY.matcher(type);
    if (model.isEmpty() && key.equals("ram") && slice.find()) {
      return slice.group(1);
    }
    return model.map(known -> known.figures().get(key)).map(Decimal::plain).orElse("-");
  }
}
