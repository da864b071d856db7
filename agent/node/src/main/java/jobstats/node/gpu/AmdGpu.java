package jobstats.node.gpu;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import jobstats.node.collect.Exposition;
import jobstats.node.collect.KernelFile;
import jobstats.node.collect.Labels;

/** A card of the amdgpu driver, from sysfs, under the names of AMD's own exporter. */
public final class AmdGpu implements Gpu {
  private static final double MEBIBYTE = 1 << 20;

  private final File device;
  private final int ordinal;
  private final List<String> deviceNames;
  private final KernelFile file;

  private AmdGpu(File device, int ordinal, KernelFile file) {
    this.device = device;
    this.ordinal = ordinal;
    this.file = file;
    // A partitioned card has only the whole card's figures, which are no partition's.
    String partitioning = file.load(device, "current_compute_partition").text();
    this.deviceNames =
        partitioning.isEmpty() || partitioning.equals("SPX")
            ? KernelFile.namesIn(new File(device, "drm")).stream()
                .map(name -> DeviceNames.DRM + name)
                .toList()
            : List.of();
  }

  public static List<Gpu> all(Path sys) {
    KernelFile file = new KernelFile();
    File drm = sys.resolve("class/drm").toFile();
    Map<String, File> byAddress = new TreeMap<>();
    for (String name : KernelFile.namesIn(drm)) {
      File device = new File(drm, name + "/device");
      List<String> facts =
          name.matches("card\\d{1,4}")
              ? file.load(device, "uevent").text().lines().toList()
              : List.of();
      if (facts.contains("DRIVER=amdgpu")) {
        String address =
            facts.stream().filter(line -> line.startsWith("PCI_SLOT_NAME=")).findFirst().orElse("");
        byAddress.put(address + name.length() + name, device);
      }
    }
    List<Gpu> gpus = new ArrayList<>();
    byAddress.values().forEach(device -> gpus.add(new AmdGpu(device, gpus.size(), file)));
    return gpus;
  }

  @Override
  public String key() {
    return Integer.toString(ordinal);
  }

  @Override
  public List<String> deviceNames() {
    return deviceNames;
  }

  @Override
  public List<String> prologNames() {
    return List.of();
  }

  /** sysfs does not list them by card. */
  @Override
  public Set<Long> processes() {
    return Set.of();
  }

  @Override
  public GpuReading read() {
    return new GpuReading(
        file.load(device, "gpu_busy_percent").number() / 100,
        file.load(device, "mem_info_vram_used").number(),
        file.load(device, "mem_info_vram_total").number(),
        Double.NaN,
        Double.NaN,
        Double.NaN,
        NewFaults.NONE);
  }

  @Override
  public void write(Exposition out, GpuReading reading, List<Holder> holders) {
    Labels card =
        Labels.NONE
            .with("gpu_id", key())
            .with("card_model", file.load(device, "product_name").text());
    double watts = watts();
    for (Holder holder : Holder.orNobody(holders)) {
      Labels labels = card.with("job_id", holder.number());
      out.add("amd_gpu_gfx_activity", labels, Math.rint(reading.load() * 100));
      out.add("amd_gpu_used_vram", labels, reading.usedBytes() / MEBIBYTE);
      out.add("amd_gpu_total_vram", labels, reading.totalBytes() / MEBIBYTE);
      out.add("amd_gpu_power_usage", labels, watts);
    }
  }

  private double watts() {
    File sensors = new File(device, "hwmon");
    return KernelFile.namesIn(sensors).stream()
        .flatMap(name -> Stream.of(name + "/power1_average", name + "/power1_input"))
        .mapToDouble(name -> file.load(sensors, name).number() / 1e6)
        .filter(watts -> watts > 0)
        .findFirst()
        .orElse(Double.NaN);
  }
}
