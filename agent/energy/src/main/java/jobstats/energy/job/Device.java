package jobstats.energy.job;

import java.util.Comparator;

/**
 * Something on a node that draws power.
 *
 * @param node the node's name, as the exporter's series give it
 * @param index the socket's number, or the GPU's key as in the summary
 */
public record Device(String node, Kind kind, String index) implements Comparable<Device> {
  private static final Comparator<Device> ORDER =
      Comparator.comparing(Device::node)
          .thenComparing(Device::kind)
          .thenComparingInt(device -> device.index().length())
          .thenComparing(Device::index);

  /** A socket's processor, a socket's memory, or a GPU. */
  public enum Kind {
    PACKAGE,
    DRAM,
    GPU
  }

  @Override
  public int compareTo(Device other) {
    return ORDER.compare(this, other);
  }
}
