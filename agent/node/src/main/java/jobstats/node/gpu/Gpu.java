package jobstats.node.gpu;

import java.util.List;
import jobstats.node.collect.Exposition;

/** A whole card, or a MIG slice. */
public interface Gpu {
  /** Its name in a summary: its number, or {@code card.slice}. */
  String key();

  /** The number of its card's device file. */
  int minor();

  /** Its card's place in the order of PCI addresses. */
  int ordinal();

  /** False for a card that is cut into slices. */
  boolean isAllocatable();

  /** The names that the prolog may give its file, best first. */
  List<String> prologNames();

  GpuReading read();

  /** Its usual exporter's series, once for each holder, or else once without one. */
  void write(Exposition out, GpuReading reading, List<Holder> holders);
}
