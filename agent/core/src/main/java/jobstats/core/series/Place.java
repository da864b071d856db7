package jobstats.core.series;

/**
 * A node, or one of its GPUs.
 *
 * @param gpu its number, or {@code card.slice} for a MIG slice or a partition; empty for the node
 *     itself
 */
public record Place(String node, String gpu) implements Comparable<Place> {
  public boolean isGpu() {
    return !gpu.isEmpty();
  }

  /** Whether this is a MIG slice or a partition. */
  public boolean isPart() {
    return gpu.indexOf('.') >= 0;
  }

  @Override
  public int compareTo(Place other) {
    return node.equals(other.node) ? gpu.compareTo(other.gpu) : node.compareTo(other.node);
  }
}
