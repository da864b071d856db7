package jobstats.cli.setup;

import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.energy.gpu.Gres;
import jobstats.energy.gpu.Node;

/** The exporters for what jobstats-node will serve of Slurm's GPUs, before it has been scraped. */
final class GpuExporters {
  private static final Pattern AMD =
      Pattern.compile("(?i)amd|radeon|instinct|(?<![a-z])(mi|gfx)[-_]?\\d");
  private static final Pattern INTEL = Pattern.compile("(?i)intel|pvc|(?<![a-z])max[-_]?\\d");

  private GpuExporters() {}

  static List<String> of(List<Node> nodes) {
    return nodes.stream()
        .flatMap(node -> node.gpus().stream())
        .map(Gres::name)
        .distinct()
        .flatMap(GpuExporters::ofType)
        .distinct()
        .sorted(Comparator.reverseOrder())
        .toList();
  }

  /**
   * A GPU without a type can be of either make. One that nothing reports would hold summaries up.
   */
  private static Stream<String> ofType(String type) {
    if (type.equals("gpu")) {
      return Stream.of("nvidia", "amd");
    }
    if (INTEL.matcher(type).find()) {
      return Stream.empty();
    }
    return Stream.of(AMD.matcher(type).find() ? "amd" : "nvidia");
  }
}
