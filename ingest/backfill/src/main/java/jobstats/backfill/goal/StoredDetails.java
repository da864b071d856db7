package jobstats.backfill.goal;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jobstats.core.fault.Failure;
import jobstats.core.job.HostList;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;

/**
 * Carries the GPU details of a stored summary into its successor, whose site may not ask for them.
 */
final class StoredDetails {
  private StoredDetails() {}

  /**
   * {@code fresh} with what only {@code stored} has; empty if some of that has no place or no room
   * in it.
   */
  static Optional<Js1> carried(Js1 stored, Js1 fresh) {
    if (stored.isMarker() || fresh.isMarker()) {
      return Optional.of(fresh);
    }
    Map<String, Json> old;
    try {
      old = stored.document().at("nodes").members();
    } catch (Failure _) {
      // A corrupt summary knows nothing.
      return Optional.of(fresh);
    }
    Json.Obj document = fresh.document();
    Map<String, Json> nodes = new LinkedHashMap<>(document.at("nodes").members());
    for (Map.Entry<String, Json> node : old.entrySet()) {
      Map<String, Json> details = new LinkedHashMap<>(node.getValue().members());
      details.keySet().removeAll(SummaryJson.NODE_KEYS);
      if (!details.isEmpty()) {
        Optional<String> name = successor(node.getKey(), nodes.keySet(), old.size());
        if (name.isEmpty()) {
          return Optional.empty();
        }
        nodes.computeIfPresent(name.get(), (_, own) -> with(own, details));
      }
    }
    return nodes.equals(document.at("nodes").members())
        ? Optional.of(fresh)
        : Optional.of(Js1.of(document.with("nodes", new Json.Obj(nodes))))
            .filter(comment -> comment.fitsColumn() || !stored.fitsColumn());
  }

  /** The two writers may spell a node's name differently. */
  private static Optional<String> successor(String name, Set<String> names, int oldCount) {
    if (names.contains(name)) {
      return Optional.of(name);
    }
    return names.stream()
        .filter(other -> HostList.sameHost(name, other) || (oldCount == 1 && names.size() == 1))
        .findFirst();
  }

  private static Json with(Json node, Map<String, Json> details) {
    Set<String> gpus = new HashSet<>(node.at("gpu_utilization").members().keySet());
    gpus.addAll(node.at("gpu_used_memory").members().keySet());
    Map<String, Json> fields = new LinkedHashMap<>(node.members());
    details.forEach(
        (name, stored) -> {
          if (stored instanceof Json.Obj) {
            Map<String, Json> byGpu = new LinkedHashMap<>(node.at(name).members());
            stored.members().forEach((gpu, value) -> byGpu.putIfAbsent(ownKey(gpu, gpus), value));
            fields.put(name, new Json.Obj(byGpu));
          } else {
            fields.putIfAbsent(name, stored);
          }
        });
    return new Json.Obj(fields);
  }

  /** Princeton's tool names a MIG slice by its card alone. */
  private static String ownKey(String gpu, Set<String> gpus) {
    List<String> slices = gpus.stream().filter(key -> key.startsWith(gpu + ".")).toList();
    return slices.size() == 1 ? slices.getFirst() : gpu;
  }
}
