package jobstats.node.slurm;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The site's word that Slurm has all the cards in this order, for where slurmd cannot be asked. */
public enum GpuOrder {
  PCI,
  FILE;

  /** Empty if a card is cut into parts, as no simple order holds then. */
  Optional<DeviceList> list(List<List<String>> namesInPciOrder) {
    if (namesInPciOrder.stream().anyMatch(List::isEmpty)) {
      return Optional.empty();
    }
    Stream<List<String>> cards = namesInPciOrder.stream();
    return Optional.of(
        new DeviceList(
            (this == PCI ? cards : cards.sorted(Comparator.comparingInt(GpuOrder::minor)))
                .toList()));
  }

  private static int minor(List<String> names) {
    return Integer.parseInt("0" + Collections.max(names).replaceAll("\\D", ""));
  }
}
