package jobstats.node.gpu.nvidia;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Supplier;
import jobstats.core.fault.Failure;
import jobstats.node.gpu.Gpu;

/** Lists the node's cards and slices. There are none until the driver is loaded. */
public final class NvidiaGpus implements Supplier<List<Gpu>> {
  private static final int MOST_DEVICES = 64;

  private final Map<String, Gpm> counters = new HashMap<>();
  private Optional<Nvml> library = Optional.empty();
  private boolean started;
  private List<Gpu> last = List.of();

  @Override
  public List<Gpu> get() {
    library = library.or(() -> SharedLibrary.open("libnvidia-ml.so.1").map(Nvml::new));
    started = started || library.filter(nvml -> nvml.call("Init_v2")).isPresent();
    if (!started) {
      return List.of();
    }
    Nvml nvml = library.orElseThrow();
    List<Gpu> gpus = new ArrayList<>();
    double count = Math.min(MOST_DEVICES, nvml.int32("DeviceGetCount_v2"));
    for (int ordinal = 0; ordinal < count; ordinal++) {
      if (!addCard(nvml, ordinal, gpus)) {
        // Without it, Slurm's indexes would point at the wrong cards.
        if (last.isEmpty()) {
          throw new Failure("NVML cannot describe GPU " + ordinal + ": error " + nvml.takeError());
        }
        return last;
      }
    }
    last = gpus;
    return gpus;
  }

  private boolean addCard(Nvml nvml, int ordinal, List<Gpu> gpus) {
    OptionalLong handle = nvml.handle("DeviceGetHandleByIndex_v2", ordinal);
    double minor =
        handle.isEmpty() ? Double.NaN : nvml.int32("DeviceGetMinorNumber", handle.getAsLong());
    if (Double.isNaN(minor)) {
      return false;
    }
    long card = handle.getAsLong();
    boolean cut =
        nvml.call("DeviceGetMigMode", card, nvml.out(), nvml.out() + 4)
            && nvml.result().getInt(0) == 1;
    Map<OptionalInt, Long> devices = new LinkedHashMap<>(Map.of(OptionalInt.empty(), card));
    double slots = cut ? Math.min(MOST_DEVICES, nvml.int32("DeviceGetMaxMigDeviceCount", card)) : 0;
    for (int slot = 0; slot < slots; slot++) {
      nvml.handle("DeviceGetMigDeviceHandleByIndex", card, slot)
          .ifPresent(
              slice ->
                  devices.put(
                      OptionalInt.of((int) nvml.int32("DeviceGetGpuInstanceId", slice)), slice));
    }
    devices.forEach(
        (slice, device) -> {
          NvidiaGpu.Seat seat =
              new NvidiaGpu.Seat(
                  card,
                  device,
                  ordinal,
                  (int) minor,
                  slice,
                  cut,
                  nvml.text("DeviceGetUUID", device),
                  nvml.text("DeviceGetName", device));
          gpus.add(
              new NvidiaGpu(
                  nvml,
                  seat,
                  counters.computeIfAbsent(ordinal + " " + slice, _ -> new Gpm(nvml, card))));
        });
    return true;
  }
}
