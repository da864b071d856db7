package jobstats.node.gpu.nvidia;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import jobstats.core.series.NodeMetric;
import jobstats.node.collect.Exposition;
import jobstats.node.collect.Labels;
import jobstats.node.gpu.NewFaults;

/** One card's XID events, ECC errors and remapped rows. What its driver cannot tell is left out. */
final class CardHealth {
  private static final int MOST_CODES = 64;

  /** Rows are asked for so seldom, and at once after another fault. */
  private static final int ROWS_EVERY = 5;

  private static final int UNCORRECTED = 1;
  private static final int VOLATILE = 0;

  private record Rows(double correctable, double uncorrectable, double pending, double failed) {
    static final Rows UNKNOWN = new Rows(Double.NaN, Double.NaN, Double.NaN, Double.NaN);
  }

  private final Nvml nvml;
  private final long card;
  private final Map<Integer, Long> eventsByCode = new TreeMap<>();
  private List<XidEvents.Event> newEvents = List.of();
  private double errors = Double.NaN;
  private double newErrors;
  private Rows rows = Rows.UNKNOWN;
  private double newRows;
  private int samples;

  CardHealth(Nvml nvml, long card) {
    this.nvml = nvml;
    this.card = card;
  }

  /** {@code events} are the new ones of all cards. */
  void sample(List<XidEvents.Event> events) {
    newEvents = events.stream().filter(event -> event.card() == card).toList();
    newEvents.stream()
        .map(XidEvents.Event::code)
        .filter(code -> eventsByCode.size() < MOST_CODES || eventsByCode.containsKey(code))
        .forEach(code -> eventsByCode.merge(code, 1L, Long::sum));
    double errorsBefore = errors;
    errors = nvml.int64("DeviceGetTotalEccErrors", card, UNCORRECTED, VOLATILE);
    newErrors = increase(errorsBefore, errors);
    Rows before = rows;
    if (samples++ % ROWS_EVERY == 0 || newErrors > 0 || !newEvents.isEmpty()) {
      rows = readRows();
    }
    newRows =
        increase(
            before.correctable() + before.uncorrectable(),
            rows.correctable() + rows.uncorrectable());
  }

  /** Those of the last sample. A slice has its own events and all that is of the whole card. */
  NewFaults faults(OptionalInt slice) {
    return new NewFaults(
        newEvents.stream()
            .filter(
                event -> slice.isEmpty() || event.slice().isEmpty() || event.slice().equals(slice))
            .map(XidEvents.Event::code)
            .toList(),
        newErrors,
        newRows);
  }

  void write(Exposition out, Labels labels) {
    eventsByCode.forEach(
        (code, count) ->
            out.add(
                "jobstats_gpu_xid_events_total",
                labels.with(NodeMetric.XID_LABEL, code.toString()),
                count.doubleValue()));
    out.add("jobstats_gpu_remapped_rows", labels.with("cause", "correctable"), rows.correctable());
    out.add(
        "jobstats_gpu_remapped_rows", labels.with("cause", "uncorrectable"), rows.uncorrectable());
    out.add("jobstats_gpu_row_remap_pending", labels, rows.pending());
    out.add("jobstats_gpu_row_remap_failed", labels, rows.failed());
  }

  private Rows readRows() {
    long out = nvml.out();
    ByteBuffer result = nvml.result();
    return nvml.call("DeviceGetRemappedRows", card, out, out + 4, out + 8, out + 12)
        ? new Rows(result.getInt(0), result.getInt(4), result.getInt(8), result.getInt(12))
        : Rows.UNKNOWN;
  }

  /** 0 if either is not known, or the count was cleared. */
  private static double increase(double before, double now) {
    return now > before ? now - before : 0;
  }
}
