package jobstats.core.js1;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.core.summary.GpuDetail;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.IdleEnd;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Seen;
import jobstats.core.summary.Summary;
import jobstats.core.summary.Symptom;

/** Between a {@link Summary} and the JSON of JS1. What is unknown has no key. */
public final class SummaryJson {
  /** The keys that JS1 itself gives a node. Any other is a detail of its GPUs. */
  public static final Set<String> NODE_KEYS =
      Set.of(
          "total_memory",
          "used_memory",
          "total_time",
          "cpus",
          "gpu_total_memory",
          "gpu_used_memory",
          "gpu_utilization");

  private SummaryJson() {}

  public static Json.Obj write(Summary summary) {
    Fields nodes = Json.object();
    summary.nodes().forEach((name, node) -> nodes.put(name, write(node)));
    Fields top =
        Json.object()
            .put("nodes", nodes)
            .put("total_time", summary.seconds())
            .put("gpus", summary.gpus());
    Seen seen = summary.seen();
    if (summary.suspended() > 0) {
      top.put("suspended", summary.suspended());
    }
    if (!seen.cpuSeconds().isEmpty()) {
      top.put(
          "seen_time",
          Json.array(
              summary.nodes().keySet().stream()
                  .sorted()
                  .map(summary::countedSeconds)
                  .map(seconds -> Json.of(seconds, seconds < 100 ? 1 : 0))));
    }
    if (seen.incomplete()) {
      top.put("incomplete", Json.of(true))
          .putIfAny("seen", Json.object().put("cpu", seen.cpu(), 3).put("gpu", seen.gpu(), 3));
    }
    Fields symptoms = Json.object();
    summary.symptoms().forEach((symptom, value) -> symptoms.put(symptom.key(), value, 0));
    Fields idle = Json.object();
    summary.idle().cpu().ifPresent(second -> idle.put("cpu", second));
    summary.idle().gpu().ifPresent(second -> idle.put("gpu", second));
    Fields tail = Json.object();
    summary
        .idle()
        .gpuTail()
        .ifPresent(end -> tail.put("load", end.load()).put("after", end.after()));
    top.putIfAny("why", symptoms).putIfAny("idle_after", idle).putIfAny("gpu_tail", tail);
    FindingsJson.write(summary.nodes(), top);
    ActivityJson.write(summary.activity(), top);
    return top.build();
  }

  private static Fields write(NodeUsage node) {
    Fields fields =
        Json.object()
            .put("total_memory", node.totalMemory(), 0)
            .put("used_memory", node.usedMemory(), 0)
            .put("total_time", node.cpuSeconds(), 1)
            .put("cpus", node.cpus(), 2)
            .putIfAny("gpu_total_memory", byGpu(node, GpuUsage::totalMemory, 0))
            .putIfAny("gpu_used_memory", byGpu(node, GpuUsage::usedMemory, 0))
            .putIfAny("gpu_utilization", byGpu(node, GpuUsage::utilization, 1));
    Map<String, Fields> details = new TreeMap<>(GpuDetail.ORDER);
    // Rounded as by Princeton's tool.
    node.gpus()
        .forEach(
            (key, gpu) ->
                gpu.details()
                    .forEach(
                        (name, value) ->
                            details
                                .computeIfAbsent(name, _ -> Json.object())
                                .put(key, value, value < 0.1 ? 3 : 1)));
    details.forEach(fields::put);
    return fields;
  }

  private static Fields byGpu(
      NodeUsage node, Function<GpuUsage, OptionalDouble> figure, int decimals) {
    Fields map = Json.object();
    node.gpus().forEach((key, gpu) -> map.put(key, figure.apply(gpu), decimals));
    return map;
  }

  /** The three keys that {@code jobstats -j} has always printed. */
  public static Json.Obj classicKeys(Json.Obj document) {
    Map<String, Json> fields = new LinkedHashMap<>(document.fields());
    fields.keySet().retainAll(Set.of("gpus", "nodes", "total_time"));
    return new Json.Obj(fields);
  }

  /** Reads what any version of any writer left. A value that makes no sense is unknown. */
  public static Summary read(Json.Obj document) {
    Map<String, NodeUsage> nodes = new LinkedHashMap<>();
    long seconds = (long) amount(document.at("total_time")).orElse(0);
    FindingsJson findings = FindingsJson.in(document);
    document
        .at("nodes")
        .members()
        .forEach((name, node) -> nodes.put(name, readNode(name, node, findings, seconds)));
    // Old summaries say only whether there were GPUs.
    double gpus =
        amount(document.at("gpus"))
            .orElseGet(() -> nodes.values().stream().mapToInt(node -> node.gpus().size()).sum());
    Seen seen =
        new Seen(
            document.at("incomplete").equals(Json.Word.TRUE),
            share(document.at("seen").at("cpu")),
            share(document.at("seen").at("gpu")),
            byNode(document.at("seen_time").elements(), nodes.keySet()));
    return new Summary(
        nodes,
        seconds,
        Math.min(seconds, (long) amount(document.at("suspended")).orElse(0)),
        (int) gpus,
        seen,
        symptoms(document.at("why"), nodes.values()),
        idle(document.at("idle_after"), document.at("gpu_tail"), seconds),
        ActivityJson.read(document));
  }

  private static IdleEnd idle(Json stored, Json tail, long seconds) {
    if (stored == Json.Word.NULL && tail == Json.Word.NULL) {
      return IdleEnd.NONE;
    }
    int load = (int) Math.ceil(amount(tail.at("load")).orElse(100));
    return new IdleEnd(
        second(stored.at("cpu"), seconds),
        second(stored.at("gpu"), seconds),
        second(tail.at("after"), seconds).stream()
            .mapToObj(after -> new IdleEnd.GpuTail(load, after))
            .findAny());
  }

  static OptionalLong second(Json value, long end) {
    return amount(value).stream().mapToLong(Math::round).filter(second -> second < end).findAny();
  }

  /** Our own figures come before those of the GPUs' details, which are rounded to steps of 10%. */
  private static Map<Symptom, Double> symptoms(Json stored, Collection<NodeUsage> nodes) {
    List<GpuUsage> detailed = new ArrayList<>();
    for (NodeUsage node : nodes) {
      for (GpuUsage gpu : node.gpus().values()) {
        if (!gpu.details().isEmpty()) {
          detailed.add(gpu);
        }
      }
    }
    if (stored == Json.Word.NULL && detailed.isEmpty()) {
      return Map.of();
    }
    Map<Symptom, Double> symptoms = new EnumMap<>(Symptom.class);
    if (!detailed.isEmpty()) {
      symptoms.putAll(GpuDetail.symptoms(detailed));
    }
    for (Symptom symptom : Symptom.values()) {
      amount(stored.at(symptom.key())).ifPresent(value -> symptoms.put(symptom, value));
    }
    return symptoms;
  }

  /** The names are not repeated, as a wide job's summary has no room for that. */
  private static Map<String, Double> byNode(List<Json> values, Set<String> nodes) {
    if (values.size() != nodes.size()) {
      return Map.of();
    }
    Map<String, Double> byNode = new HashMap<>();
    Iterator<Json> value = values.iterator();
    new TreeSet<>(nodes)
        .forEach(name -> amount(value.next()).ifPresent(seconds -> byNode.put(name, seconds)));
    return byNode;
  }

  static OptionalDouble share(Json value) {
    OptionalDouble amount = amount(value);
    return amount.orElse(2) <= 1 ? amount : OptionalDouble.empty();
  }

  private static NodeUsage readNode(String name, Json node, FindingsJson findings, long seconds) {
    Json total = node.at("gpu_total_memory");
    Json used = node.at("gpu_used_memory");
    Json load = node.at("gpu_utilization");
    Map<String, GpuUsage> gpus = new TreeMap<>();
    boolean bare = total == Json.Word.NULL && used == Json.Word.NULL && load == Json.Word.NULL;
    boolean detailed = !bare && !NODE_KEYS.containsAll(node.members().keySet());
    for (Json map : bare ? List.<Json>of() : List.of(total, used, load)) {
      for (String key : map.members().keySet()) {
        gpus.computeIfAbsent(
            key,
            _ ->
                new GpuUsage(
                    capacity(total.at(key)),
                    amount(used.at(key)),
                    amount(load.at(key)),
                    findings.stop(name, key, seconds),
                    findings.faults(name, key),
                    detailed ? details(node, key) : Map.of()));
      }
    }
    return new NodeUsage(
        capacity(node.at("total_memory")),
        amount(node.at("used_memory")),
        amount(node.at("total_time")),
        capacity(node.at("cpus")),
        gpus,
        findings.memory(name));
  }

  private static Map<String, Double> details(Json node, String gpu) {

    Map<String, Double> details = new TreeMap<>(GpuDetail.ORDER);
    node.members()
        .forEach(
            (name, byGpu) -> {
              if (!NODE_KEYS.contains(name)) {
                amount(byGpu.at(gpu)).ifPresent(value -> details.put(name, value));
              }
            });
    return details;
  }

  static OptionalDouble amount(Json value) {
    OptionalDouble number = value.number();
    return number.orElse(-1) >= 0 && number.getAsDouble() < 0x1p62
        ? number
        : OptionalDouble.empty();
  }

  private static OptionalDouble capacity(Json value) {
    OptionalDouble amount = amount(value);
    return amount.orElse(0) >= 0.01 ? amount : OptionalDouble.empty();
  }
}
