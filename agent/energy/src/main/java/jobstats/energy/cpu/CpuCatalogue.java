package jobstats.energy.cpu;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import jobstats.core.file.TextFile;

/** Common server CPUs, by name. */
public final class CpuCatalogue {
  private static final Pattern NOISE =
      Pattern.compile(
          "\\((r|tm)\\)|@.*|\\d+-core|\\b(amd|intel|nvidia|xeon|cpu|processor|0)\\b|[^a-z0-9+]");
  private static final Map<String, CpuProfile> MODELS = load();

  private CpuCatalogue() {}

  /** The CPU that {@code name} spells, also as /proc/cpuinfo does. */
  public static Optional<CpuProfile> find(String name) {
    return Optional.ofNullable(MODELS.get(key(name)));
  }

  private static Map<String, CpuProfile> load() {
    Map<String, CpuProfile> models = new HashMap<>();
    for (String line :
        TextFile.resource(CpuCatalogue.class, "models.csv").lines().skip(1).toList()) {
      List<String> row = List.of(line.split(",", -1));
      for (String model : row.get(3).split("/", -1)) {
        String name = row.get(0) + " " + model;
        models.put(
            key(name),
            new CpuProfile(name, Integer.parseInt(row.get(1)), Double.parseDouble(row.get(2))));
      }
    }
    return models;
  }

  private static String key(String name) {
    return NOISE.matcher(name.toLowerCase(Locale.ROOT).replace('_', ' ')).replaceAll("");
  }
}
