package jobstats.node.gpu;

import java.util.List;
import java.util.Set;
import jobstats.node.collect.Exposition;

/** A whole card, or a MIG slice. */
public interface Gpu {
  /** Its name in a summary: its number, or {@code card.slice}. */
  String key();

  /** The names by which {@link DeviceNames} finds it. A card that is cut into parts has none. */
  List<String> deviceNames();

  /** The names of a prolog's files that can mean only this GPU, such as its UUID. */
  List<String> prologNames();

  GpuReading read();

  /** The ids of the processes that the driver sees on it. */
  Set<Long> processes();

  /** Its usual exporter's series, once for each holder, or else once without one. */
  void write(Exposition out, GpuReading reading, List<Holder> holders);
}
