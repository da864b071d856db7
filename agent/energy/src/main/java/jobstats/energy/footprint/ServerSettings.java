package jobstats.energy.footprint;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import jobstats.core.config.Config;
import jobstats.core.config.Setting;
import jobstats.core.fault.Spelling;
import jobstats.energy.gpu.DeviceFigures;
import jobstats.energy.gpu.GpuCatalogue;
import jobstats.energy.gpu.GpuModel;
import jobstats.energy.job.EnergyConfig;

/** Reads a {@code server} section, of a model or of the site's {@code footprint} section. */
public final class ServerSettings {
  private ServerSettings() {}

  /** A catalogue GPU sets the power and the memory, unless they are given too. */
  public static Server read(Setting section, Supplier<GpuCatalogue> catalogue) {
    section.withKeys(
        "type",
        "gpu",
        "gpus",
        "gpu_power",
        "gpu_idle_power",
        "ram_per_gpu",
        "embodied_per_gpu",
        "embodied_rest",
        "lifespan",
        "pue",
        "carbon_intensity");
    Server usual = Server.DEFAULT;
    Optional<GpuModel> gpu = section.get("gpu").ifSet(name -> gpu(name, catalogue.get()));
    double watts =
        Unit.WATTS.read(
            section.get("gpu_power"),
            gpu.map(model -> model.tdp().orElse(usual.watts())).orElse(usual.watts()));
    double idleWatts =
        Unit.WATTS.read(section.get("gpu_idle_power"), Math.min(watts, usual.idleWatts()));
    if (idleWatts > watts) {
      throw section.get("gpu_idle_power").expected("at most gpu_power");
    }
    double ram =
        Unit.SIZE.read(
            section.get("ram_per_gpu"),
            gpu.map(model -> DeviceFigures.gigabytes(model) * 1e9)
                .filter(bytes -> bytes > 0)
                .orElse(usual.ramBytes()));
    if (ram < 1) {
      throw section.get("ram_per_gpu").expected("more than 0");
    }
    if (section.get("lifespan").isSet() && section.get("lifespan").duration().toDays() < 1) {
      throw section.get("lifespan").expected("at least a day, such as 6y");
    }
    List<String> types = Arrays.stream(Server.Type.values()).map(Server.Type::key).toList();
    return new Server(
        section
            .get("type")
            .ifSet(
                type ->
                    Server.Type.valueOf(
                        type.choice(types).toUpperCase(Locale.ROOT).replace('-', '_')))
            .orElse(usual.type()),
        section.get("gpus").whole(usual.gpus(), 1, 1024),
        watts,
        idleWatts,
        ram,
        Unit.KILOGRAMS.read(section.get("embodied_per_gpu"), usual.gpuKg()),
        Unit.KILOGRAMS.read(section.get("embodied_rest"), usual.restKg()),
        section.get("lifespan").duration(usual.lifespan()),
        section.get("pue").number(usual.pue(), 1, 10),
        Unit.INTENSITY.read(section.get("carbon_intensity"), usual.intensity()));
  }

  /** The site's GPU nodes. Their PUE is {@code energy.pue}, as in the jobs' own energy. */
  public static Server of(Config config) {
    Setting section =
        config
            .root()
            .get("footprint")
            .withKeys(
                "gpu_power", "gpu_idle_power", "embodied_per_gpu", "embodied_rest", "lifespan");
    Server s = read(section, GpuCatalogue::builtIn);
    return new Server(
        Server.Type.ON_PREMISE,
        s.gpus(),
        s.watts(),
        s.idleWatts(),
        s.ramBytes(),
        s.gpuKg(),
        s.restKg(),
        s.lifespan(),
        EnergyConfig.of(config).pue(),
        s.intensity());
  }

  private static GpuModel gpu(Setting setting, GpuCatalogue catalogue) {
    String name = setting.text().strip();
    List<String> names = catalogue.all().stream().map(GpuModel::cwName).toList();
    return catalogue
        .byCwName(name)
        .or(() -> catalogue.byDeviceName(name))
        .orElseThrow(
            () -> setting.error("is not in the GPU catalogue. " + Spelling.hint(name, names)));
  }
}
