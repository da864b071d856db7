package jobstats.insight.diagnosis;

import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.summary.GpuFaults;
import jobstats.core.text.Figures;

/** What a GPU's faults point at. Of several, the earliest here counts. */
public enum FaultSource {
  HARDWARE,
  PROGRAM,
  UNCLEAR,
  /** No fault, or only the driver's clearing up after a process that was killed. */
  NONE;

  public static FaultSource of(GpuFaults faults) {
    return faults.eccErrors() + faults.remappedRows() > 0
        ? HARDWARE
        : faults.xids().stream()
            .map(code -> Xid.of(code).source())
            .min(Comparator.naturalOrder())
            .orElse(NONE);
  }

  /** The faults that point here, such as {@code XID 79 (it fell off the bus)}. */
  String words(GpuFaults faults) {
    Stream<String> counted =
        Stream.of(
                Map.entry("uncorrectable ECC error", faults.eccErrors()),
                Map.entry("remapped memory row", faults.remappedRows()))
            .filter(count -> count.getValue() > 0)
            .map(count -> Figures.count(count.getValue(), count.getKey()));
    return Stream.concat(
            faults.xids().stream()
                .map(Xid::of)
                .filter(xid -> xid.source() == this)
                .limit(3)
                .map(Xid::words),
            counted)
        .collect(Collectors.joining(", "));
  }

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
