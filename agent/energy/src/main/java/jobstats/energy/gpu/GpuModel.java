package jobstats.energy.gpu;

import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;

/**
 * A GPU's specification, in Clockwork's terms.
 *
 * @param figures those of {@link #FIGURES} that are known
 * @param deviceNames what the driver calls it
 */
public record GpuModel(
    String cwName,
    String name,
    String vendor,
    Map<String, Double> figures,
    List<String> deviceNames) {
  static final List<String> FIGURES =
      List.of("ram", "cuda_cores", "tensor_cores", "tflops_fp32", "tdp");

  /** Watts for one device as Slurm counts it, which is half a board of a K80 or an MI250X. */
  public OptionalDouble tdp() {
    return figure("tdp");
  }

  /** In GB. */
  public OptionalDouble ram() {
    return figure("ram");
  }

  /** As Clockwork's API gives it. A figure that is not known is null. */
  public Json.Obj spec() {
    Fields spec = Json.object().put("name", name).put("vendor", vendor);
    FIGURES.stream()
        .filter(key -> !key.equals("tdp"))
        .forEach(key -> spec.putOrNull(key, figure(key), 4));
    return spec.build();
  }

  private OptionalDouble figure(String key) {
    Double figure = figures.get(key);
    return figure == null ? OptionalDouble.empty() : OptionalDouble.of(figure);
  }
}
