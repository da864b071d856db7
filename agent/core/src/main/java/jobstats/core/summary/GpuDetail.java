package jobstats.core.summary;

import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import jobstats.core.fault.Printable;
import jobstats.core.text.Figures;

/**
 * What the names of {@link GpuUsage#details} mean. A site chooses them; those of Princeton's
 * shipped configuration are known, and any other is a plain number.
 */
public final class GpuDetail {
  private enum Unit {
    SHARE,
    POWER,
    RATE,
    DEGREES
  }

  private record Known(String name, String title, Unit unit) {}

  private static final String SM = "SM";
  private static final String TENSOR = "TC";
  private static final String POWER = "Power";

  private static final List<Known> KNOWN =
      List.of(
          new Known(SM, "SM activity", Unit.SHARE),
          new Known("OCC", "Occupancy", Unit.SHARE),
          new Known(TENSOR, "Tensor activity", Unit.SHARE),
          new Known("INT", "Integer", Unit.SHARE),
          new Known("FP16 Max", "FP16 peak", Unit.SHARE),
          new Known("FP32 Avg", "FP32 mean", Unit.SHARE),
          new Known("FP64 Max", "FP64 peak", Unit.SHARE),
          new Known("DRAM BW", "Memory bandwidth", Unit.SHARE),
          new Known("PCIe Recv", "PCIe received", Unit.RATE),
          new Known("PCIe Sent", "PCIe sent", Unit.RATE),
          new Known("NVLink Recv", "NVLink received", Unit.RATE),
          new Known("NVLink Sent", "NVLink sent", Unit.RATE),
          new Known(POWER, "Power", Unit.POWER),
          new Known("Power (mW)", "Power", Unit.POWER),
          new Known("Temp", "Temperature", Unit.DEGREES));

  /** The known names in their usual order, and then the others. */
  public static final Comparator<String> ORDER =
      Comparator.comparingInt(GpuDetail::rank).thenComparing(Comparator.naturalOrder());

  /**
   * Under one name, NVML's power is in milliwatts and DCGM's in watts. No GPU draws as much as 3
   * kW, or as little as 3 W.
   */
  private static final double MOST_WATTS = 3000;

  private GpuDetail() {}

  /** Safe to print. */
  public static String title(String name) {
    return known(name).map(Known::title).orElseGet(() -> Printable.excerpt(name, 40));
  }

  /** Such as {@code 40%}, {@code 312 W}, {@code 1.5GB/s} or {@code 61 C}. */
  public static String spell(String name, double value) {
    String plain = value < 1000 ? Figures.significant(value, 4) : Figures.amount(value);
    return known(name)
        .map(
            detail ->
                switch (detail.unit()) {
                  case SHARE -> value <= 1 ? Figures.percent(100 * value) : plain;
                  case POWER -> Math.round(watts(value)) + " W";
                  case RATE -> Figures.size(value) + "/s";
                  case DEGREES -> Math.round(value) + " C";
                })
        .orElse(plain);
  }

  /** The GPU's mean power, if its details have it. */
  public static OptionalDouble watts(GpuUsage gpu) {
    return gpu.details().entrySet().stream()
        .filter(detail -> known(detail.getKey()).filter(it -> it.unit() == Unit.POWER).isPresent())
        .mapToDouble(detail -> watts(detail.getValue()))
        .filter(watts -> watts > 0 && watts < MOST_WATTS)
        .findFirst();
  }

  /** The SM and tensor activity that the details give, as the means of these GPUs. */
  public static Map<Symptom, Double> symptoms(List<GpuUsage> gpus) {
    Map<Symptom, Double> symptoms = new EnumMap<>(Symptom.class);
    meanPercent(gpus, SM).ifPresent(mean -> symptoms.put(Symptom.SM, mean));
    meanPercent(gpus, TENSOR).ifPresent(mean -> symptoms.put(Symptom.TENSOR, mean));
    return symptoms;
  }

  /**
   * One value for two stretches of time. Only its name tells whether it is an extreme or a mean.
   */
  public static double joined(String name, double earlier, double later, double laterShare) {
    List<String> words = List.of(name.toLowerCase(Locale.ROOT).split("[^a-z]+", -1));
    if (words.contains("max")) {
      return Math.max(earlier, later);
    }
    return words.contains("min")
        ? Math.min(earlier, later)
        : earlier + (later - earlier) * laterShare;
  }

  private static OptionalDouble meanPercent(List<GpuUsage> gpus, String name) {
    double[] shares =
        gpus.stream()
            .flatMap(gpu -> Stream.ofNullable(gpu.details().get(name)))
            .mapToDouble(Double::doubleValue)
            .toArray();
    // A site may have given the name to a series in another unit.
    return Arrays.stream(shares).anyMatch(share -> share > 1)
        ? OptionalDouble.empty()
        : Arrays.stream(shares).map(share -> 100 * share).average();
  }

  private static double watts(double power) {
    return power < MOST_WATTS ? power : power / 1000;
  }

  private static Optional<Known> known(String name) {
    return KNOWN.stream().filter(detail -> detail.name().equals(name)).findFirst();
  }

  private static int rank(String name) {
    int rank = 0;
    while (rank < KNOWN.size() && !KNOWN.get(rank).name().equals(name)) {
      rank++;
    }
    return rank;
  }
}
