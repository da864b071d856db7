package jobstats.core.series;

import java.util.Locale;
import java.util.Set;

/**
 * The labels that describe a GPU; empty for those that the exporter lacks.
 *
 * @param slice holds the MIG instance
 * @param partition holds AMD's number of a partition, which a whole card has too
 * @param id holds a UUID or a serial number
 */
public record GpuLabels(String number, String slice, String partition, String model, String id) {
  public static final GpuLabels NONE = new GpuLabels("", "", "", "", "");

  /** CEEMS's names, which its manual has sites give to their GPU exporters' labels too. */
  static final GpuLabels CEEMS = new GpuLabels("index", "gpuiid", "", "", "gpuuuid");

  private static final String PARTITION_MODE = "gpu_compute_partition_type";
  private static final Set<String> DIVIDED_MODES = Set.of("dpx", "tpx", "qpx", "cpx");

  /** The GPU's number, or {@code card.part} where the labels show that it is a part. */
  String key(Series series) {
    String card = series.label(number);
    if (card.isEmpty()) {
      return "";
    }
    String part = partOf(series);
    boolean whole =
        part.isEmpty() || (sliceOf(series).isEmpty() && part.equals("0") && mode(series).isEmpty());
    return whole ? card : card + "." + part;
  }

  /** {@code sliced} is for a series that is known to be a slice's, though it has no such label. */
  Card card(Series series, boolean sliced) {
    // Each of AMD's partitions has a number of its own.
    String card =
        partition.isEmpty() || idOf(series).isEmpty() ? series.label(number) : idOf(series);
    return new Card(series.label(model), card, sliced || !partOf(series).isEmpty());
  }

  String idOf(Series series) {
    return either(series, id, CEEMS.id);
  }

  /** The slice, or the partition unless the card is known to be whole. */
  String partOf(Series series) {
    String own = series.label(partition);
    if (own.isEmpty()) {
      return sliceOf(series);
    }
    boolean divided = mode(series).isEmpty() || DIVIDED_MODES.contains(mode(series));
    return divided && Character.isDigit(own.charAt(0)) ? own : "";
  }

  String sliceOf(Series series) {
    return slice.isEmpty() ? "" : either(series, slice, CEEMS.slice);
  }

  private static String mode(Series series) {
    return series.label(PARTITION_MODE).toLowerCase(Locale.ROOT);
  }

  private static String either(Series series, String label, String other) {
    return series.labels().getOrDefault(label, series.label(other));
  }
}
