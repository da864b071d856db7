package jobstats.core.js1;

import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.core.summary.GpuFaults;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.OtherMemory;

/**
 * What few nodes and GPUs have: other memory, a stop and faults. They stand at the top, by node, so
 * that {@code nodes} holds only what Princeton's tool would put there.
 */
record FindingsJson(Json memories, Json stops, Json faults) {
  static final String MEMORIES = "other_memory";
  private static final String STOPS = "gpu_stopped";
  private static final String FAULTS = "gpu_faults";

  static void write(Map<String, NodeUsage> nodes, Fields top) {
    Fields memories = Json.object();
    Fields stops = Json.object();
    Fields faults = Json.object();
    nodes.forEach(
        (name, node) -> {
          Fields stopped = Json.object();
          Fields faulty = Json.object();
          node.gpus()
              .forEach(
                  (key, gpu) -> {
                    gpu.stoppedAfter().ifPresent(second -> stopped.put(key, second));
                    faulty.putIfAny(key, write(gpu.faults()));
                  });
          memories.putIfAny(name, write(node.otherMemory()));
          stops.putIfAny(name, stopped);
          faults.putIfAny(name, faulty);
        });
    top.putIfAny(MEMORIES, memories).putIfAny(STOPS, stops).putIfAny(FAULTS, faults);
  }

  private static Fields write(OtherMemory memory) {
    return Json.object()
        .put("resident", aboveZero(memory.resident()), 0)
        .put("huge_pages", aboveZero(memory.hugePages()), 0)
        .put("swap", aboveZero(memory.swap()), 0);
  }

  private static Fields write(GpuFaults faults) {
    Fields fields = Json.object();
    if (!faults.xids().isEmpty()) {
      fields.put("xid", Json.array(faults.xids().stream().map(code -> Json.of(code))));
    }
    return fields
        .put("ecc", aboveZero((double) faults.eccErrors()), 0)
        .put("remapped", aboveZero((double) faults.remappedRows()), 0);
  }

  private static OptionalDouble aboveZero(double value) {
    return value > 0 ? OptionalDouble.of(value) : OptionalDouble.empty();
  }

  static FindingsJson in(Json.Obj document) {
    return new FindingsJson(document.at(MEMORIES), document.at(STOPS), document.at(FAULTS));
  }

  OtherMemory memory(String node) {
    Json stored = memories.at(node);
    return stored == Json.Word.NULL
        ? OtherMemory.NONE
        : new OtherMemory(
            orZero(stored.at("resident")),
            orZero(stored.at("huge_pages")),
            orZero(stored.at("swap")));
  }

  OptionalLong stop(String node, String gpu, long end) {
    return stops == Json.Word.NULL
        ? OptionalLong.empty()
        : SummaryJson.second(stops.at(node).at(gpu), end);
  }

  GpuFaults faults(String node, String gpu) {
    Json stored = faults.at(node).at(gpu);
    if (stored == Json.Word.NULL) {
      return GpuFaults.NONE;
    }
    return new GpuFaults(
        stored.at("xid").elements().stream()
            .map(code -> (int) orZero(code))
            .filter(code -> code > 0)
            .distinct()
            .toList(),
        (long) orZero(stored.at("ecc")),
        (long) orZero(stored.at("remapped")));
  }

  private static double orZero(Json value) {
    return SummaryJson.amount(value).orElse(0);
  }
}
