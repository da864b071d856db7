package jobstats.insight.advice;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.energy.gpu.DeviceFigures;
import jobstats.energy.gpu.GpuCatalogue;
import jobstats.energy.gpu.GpuModel;
import jobstats.energy.gpu.Gres;
import jobstats.insight.diagnosis.Headroom;

/**
 * A type of GPU or MIG slice that has less memory than the job's, and still enough.
 *
 * @param slowdown how many times as long a run may take on it
 */
record SmallerGpu(String type, double gigabytes, double slowdown) {

  private static final double MOST_SLOWDOWN = 2;
  private static final Pattern SLICE = Pattern.compile("(?i)\\dg\\.(\\d{1,4})gb");

  /** Those of {@code types} that would do, the smallest first. A process can use only one slice. */
  static List<SmallerGpu> among(
      List<String> types, ResourceRequest asked, PeakUsage most, GpuCatalogue catalogue) {
    double own =
        asked.gpuType().isEmpty()
            ? most.gpuCapacity() / (1 << 30) * 0.95
            : gigabytes(asked.gpuType(), catalogue);
    List<SmallerGpu> fitting = new ArrayList<>();
    for (String type : types) {
      double gigabytes = gigabytes(type, catalogue);
      double slowdown = Math.max(1, most.gpuLoad() * speedOver(asked.gpuType(), type, catalogue));
      if (most.gpuBytes() > 0
          && gigabytes * (1 << 30) >= Headroom.FACTOR * most.gpuBytes()
          && gigabytes < own
          && slowdown <= MOST_SLOWDOWN
          && vendor(type, catalogue).equalsIgnoreCase(vendor(asked.gpuType(), catalogue))
          && (asked.gpus() == 1 || Gres.share(type) == 1)) {
        fitting.add(new SmallerGpu(type, gigabytes, slowdown));
      }
    }
    fitting.sort(
        Comparator.comparingDouble((SmallerGpu gpu) -> gpu.gigabytes())
            .thenComparingDouble(gpu -> Gres.share(gpu.type())));
    return fitting;
  }

  private static String vendor(String type, GpuCatalogue catalogue) {
    return catalogue.byGresType(type).map(GpuModel::vendor).orElse("nvidia");
  }

  /** 0 if it is not known. */
  private static double gigabytes(String type, GpuCatalogue catalogue) {
    Matcher slice = SLICE.matcher(type);
    return slice.find()
        ? Integer.parseInt(slice.group(1))
        : catalogue.byGresType(type).map(DeviceFigures::gigabytes).orElse(0.0);
  }

  /** A slice whose name has no card in it is taken to be of the job's own. */
  private static double speedOver(String own, String other, GpuCatalogue catalogue) {
    double ratio = teraflops(own, catalogue) / teraflops(other, catalogue);
    return (Double.isFinite(ratio) && ratio > 0 ? ratio : 1) * Gres.share(own) / Gres.share(other);
  }

  private static double teraflops(String type, GpuCatalogue catalogue) {
    return catalogue.byGresType(type).map(model -> model.figures().get("tflops_fp32")).orElse(0.0);
  }
}
