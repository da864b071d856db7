package jobstats.node.gpu.nvidia;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import jobstats.core.fault.Failure;
import jobstats.node.gpu.Gpu;

/** Lists the node's cards and slices, between NVML's start and its shutdown. */
final class NvidiaGpus {
  private static final int MOST_DEVICES = 64;

  private final Nvml nvml;
  private final Map<String, Gpm> counters = new HashMap<>();
  private final Map<Long, CardHealth> health = new HashMap<>();
  private final XidEvents events;
  private List<Gpu> last = List.of();

  NvidiaGpus(Nvml nvml) {
    this.nvml = nvml;
    events = new XidEvents(nvml);
  }

  List<Gpu> list() {
    List<Gpu> gpus = new ArrayList<>();
    double count = Math.min(MOST_DEVICES, nvml.int32("DeviceGetCount_v2"));
    for (int ordinal = 0; ordinal < count; ordinal++) {
      if (!addCard(ordinal, gpus)) {
        // slurmd -G would now leave that card out, and the running slurmd still counts it.
        if (last.isEmpty()) {
          throw new Failure("NVML cannot describe GPU " + ordinal + ": error " + nvml.takeError());
        }
        return last;
      }
    }
    last = gpus;
    return gpus;
  }

  /** Takes the faults that the GPUs' next readings will have. */
  void sampleHealth() {
    List<XidEvents.Event> taken = events.take();
    health.values().forEach(card -> card.sample(taken));
    nvml.takeError();
  }

  /** No GPU that was listed may be used afterwards. */
  void shutDown() {
    counters.values().forEach(Gpm::free);
    events.free();
    nvml.call("Shutdown");
  }

  private boolean addCard(int ordinal, List<Gpu> gpus) {
    OptionalLong handle = nvml.handle("DeviceGetHandleByIndex_v2", ordinal);
    double minor =
        handle.isEmpty() ? Double.NaN : nvml.int32("DeviceGetMinorNumber", handle.getAsLong());
    if (Double.isNaN(minor)) {
      return false;
    }
    long card = handle.getAsLong();
    events.watch(card);
    boolean cut =
        nvml.call("DeviceGetMigMode", card, nvml.out(), nvml.out() + 4)
            && nvml.result().getInt(0) == 1;
    Map<OptionalInt, List<Long>> devices =
        new LinkedHashMap<>(Map.of(OptionalInt.empty(), List.of(card)));
    double slots = cut ? Math.min(MOST_DEVICES, nvml.int32("DeviceGetMaxMigDeviceCount", card)) : 0;
    for (int slot = 0; slot < slots; slot++) {
      nvml.handle("DeviceGetMigDeviceHandleByIndex", card, slot)
          .ifPresent(
              device ->
                  devices
                      .computeIfAbsent(
                          OptionalInt.of((int) nvml.int32("DeviceGetGpuInstanceId", device)),
                          _ -> new ArrayList<>())
                      .add(device));
    }
    devices.forEach(
        (slice, handles) -> {
          NvidiaGpu.Identity identity =
              new NvidiaGpu.Identity(
                  card,
                  handles,
                  ordinal,
                  (int) minor,
                  slice,
                  cut,
                  handles.stream().map(device -> nvml.text("DeviceGetUUID", device)).toList(),
                  nvml.text("DeviceGetName", handles.getFirst()));
          gpus.add(
              new NvidiaGpu(
                  nvml,
                  identity,
                  counters.computeIfAbsent(ordinal + " " + slice, _ -> new Gpm(nvml, card)),
                  health.computeIfAbsent(card, _ -> new CardHealth(nvml, card))));
        });
    return true;
  }
}
