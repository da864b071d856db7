package jobstats.energy.gpu;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.core.config.Config;
import jobstats.core.config.Decimal;
import jobstats.core.config.Setting;
import jobstats.core.config.YamlFile;
import jobstats.core.file.TextFile;

/** The built-in GPU models, with the site's additions and corrections. */
public final class GpuCatalogue {
  private static final Pattern BRANDS =
      Pattern.compile("nvidia|tesla|quadro|geforce|amd|radeon|instinct|generation|[^a-z0-9]");
  private static final Pattern MEMORY = Pattern.compile("(\\d{1,4})gb?");
  private static final Pattern FORM = Pattern.compile("(?i)sxm|pcie|nvl|hbm");
  private static final List<GpuModel> BUILT_IN =
      TextFile.resource(GpuCatalogue.class, "models.csv")
          .lines()
          .skip(1)
          .map(GpuCatalogue::modelOn)
          .toList();

  private final Map<String, GpuModel> models = new LinkedHashMap<>();
  private final Map<String, Optional<GpuModel>> found = new ConcurrentHashMap<>();

  /** The models whose TDP the site has given. */
  private final Set<String> ratedBySite = new HashSet<>();

  private GpuCatalogue() {}

  public static GpuCatalogue builtIn() {
    GpuCatalogue catalogue = new GpuCatalogue();
    BUILT_IN.forEach(model -> catalogue.models.put(model.cwName(), model));
    return catalogue;
  }

  private static GpuModel modelOn(String line) {
    List<String> row = List.of(line.split(",", -1));
    Map<String, Double> figures = new HashMap<>();
    for (int i = 0; i < GpuModel.FIGURES.size(); i++) {
      // A card with no tensor cores has a blank there.
      figures.put(GpuModel.FIGURES.get(i), Decimal.parse(row.get(4 + i)).orElse(0));
    }
    return new GpuModel(row.get(1), row.get(2), row.get(3), figures, List.of(row.get(0)));
  }

  public static GpuCatalogue of(Config config) {
    return of(config.root().get("gpus"));
  }

  static GpuCatalogue of(Setting section) {
    GpuCatalogue catalogue = builtIn();
    section.withKeys("file", "models");
    section
        .get("file")
        .optionalFile()
        .ifPresent(
            file -> {
              Setting root = YamlFile.readYamlOrJson(file);
              if (!root.isList() && !root.get("gpu_infos").isList()) {
                throw root.error("must have a list under gpu_infos");
              }
              (root.isList() ? root : root.get("gpu_infos")).items().forEach(catalogue::add);
            });
    for (Setting item : section.get("models").items()) {
      catalogue.add(
          item.withKeys(
              "cw_name",
              "name",
              "vendor",
              "ram",
              "cuda_cores",
              "tensor_cores",
              "tflops_fp32",
              "tdp",
              "device_names"));
    }
    return catalogue;
  }

  /** What the item leaves out stays as it was, so Clockwork's file does not take the TDP away. */
  private void add(Setting item) {
    String cwName =
        item.get("cw_name").ifSet(Setting::text).orElseGet(() -> item.get("name").text()).strip();
    GpuModel old =
        byCwName(cwName).orElse(new GpuModel(cwName, cwName, "unknown", Map.of(), List.of()));
    Map<String, Double> figures = new HashMap<>(old.figures());
    GpuModel.FIGURES.forEach(
        key ->
            item.get(key)
                .ifSet(value -> value.number(key.equals("tdp") ? 1 : 0, 1e7))
                .ifPresent(value -> figures.put(key, value)));
    if (item.get("tdp").isSet()) {
      ratedBySite.add(old.cwName());
    }
    List<String> devices =
        Stream.concat(old.deviceNames().stream(), item.get("device_names").texts().stream())
            .toList();
    models.put(
        cwName.toLowerCase(Locale.ROOT),
        new GpuModel(
            old.cwName(),
            item.get("name").text(old.name()),
            item.get("vendor").text(old.vendor()),
            figures,
            devices));
  }

  public List<GpuModel> all() {
    return List.copyOf(models.values());
  }

  public Optional<GpuModel> byCwName(String cwName) {
    return Optional.ofNullable(models.get(cwName.toLowerCase(Locale.ROOT)));
  }

  /** The model that a driver calls {@code name}, such as {@code NVIDIA H100 PCIe}. */
  public Optional<GpuModel> byDeviceName(String name) {
    return found.computeIfAbsent(name, this::search);
  }

  /** The model of a Gres type; for a MIG slice, its card. A bare family means its SXM form. */
  public Optional<GpuModel> byGresType(String type) {
    return byCwName(type).or(() -> byDeviceName(type));
  }

  /** Empty if the type names its card's form, the card has only one, or the site has rated it. */
  public Optional<GuessedRating> guess(String type) {
    return byGresType(type)
        .filter(model -> !ratedBySite.contains(model.cwName()))
        .filter(model -> !FORM.matcher(type + " " + model.cwName()).find())
        .map(
            model ->
                BUILT_IN.stream()
                    .filter(form -> form.name().equals(model.name()))
                    .flatMapToDouble(form -> form.tdp().stream())
                    .summaryStatistics())
        .filter(watts -> watts.getMin() < watts.getMax())
        .map(watts -> new GuessedRating(type, watts.getMin(), watts.getMax()));
  }

  private Optional<GpuModel> search(String name) {
    String card = Gres.SLICE.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("");
    String key = key(card);
    // Backwards, so that the site's models come first.
    return all().reversed().stream()
        .filter(model -> model.deviceNames().stream().anyMatch(device -> key(device).equals(key)))
        .findFirst()
        .or(() -> all().stream().filter(model -> key(model.cwName()).equals(key)).findFirst())
        .or(() -> nearest(List.of(card.split("[^a-z0-9]+", -1))));
  }

  /** The model of the family that a word names, narrowed by the words for memory and form. */
  private Optional<GpuModel> nearest(List<String> words) {
    List<GpuModel> family =
        all().stream()
            .filter(
                model ->
                    words.contains(model.name())
                        || words.contains(model.name().replaceFirst("l$", "")))
            .toList();
    for (String word : words) {
      Matcher memory = MEMORY.matcher(word);
      List<GpuModel> fitting =
          family.stream()
              .filter(
                  model ->
                      memory.matches()
                          ? model.ram().orElse(0) == Integer.parseInt(memory.group(1))
                          : model.cwName().contains("-" + word) && word.length() > 2)
              .toList();
      family = fitting.isEmpty() ? family : fitting;
    }
    return family.stream().findFirst();
  }

  private static String key(String name) {
    return BRANDS.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("");
  }
}
